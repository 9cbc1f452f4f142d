// Times the host in CUDA calls. These nest, since the runtime calls the driver, and only the
// outermost counts. One within an MPI call is part of that.
#pragma once

#include "recorder/state.h"

namespace rankgauge {

void enterGpuCall();
void leaveGpuCall();

// Does nothing unless the thread is in a call that counts.
void endGpuCallAt(Thread& thread, Ticks now);

}  // namespace rankgauge
