// Where a rank runs, as the kernel tells it.
#pragma once

#include <sched.h>

#include <string>

#include "collectives/trees.h"

namespace rankgauge::collectives {

// `system` is the folder that has the kernel's cpu/.
Place placeOf(const cpu_set_t& cpus, const std::string& system);

}  // namespace rankgauge::collectives
