#pragma once

#include <sys/types.h>

namespace rankgauge::launcher {

// Asks a process and all of its descendants on this node to end, and kills those that are left
// after ten seconds. A script would not pass the signal on to its mpirun.
void endProcessTree(pid_t root);

}  // namespace rankgauge::launcher
