// Gives regions and MPI functions their ids.
#pragma once

#include <string_view>

#include "recorder/state.h"

namespace rankgauge {

// Needs the lock. Returns -1 when there is no room.
int findOrAddRegion(State& target, std::string_view name);

}  // namespace rankgauge
