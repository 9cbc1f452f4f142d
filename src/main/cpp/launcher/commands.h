#pragma once

#include "launcher/java.h"
#include "launcher/options.h"

namespace rankgauge::launcher {

// Ends the process as the job has ended. Returns an exit code only if it has started none.
int run(const Options& options, const Java& java);

int probe(const Options& options);

}  // namespace rankgauge::launcher
