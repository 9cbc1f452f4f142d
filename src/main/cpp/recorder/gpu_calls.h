// Measures host time in CUDA calls. Calls nest, since the runtime calls the driver, and only the
// outermost counts. A CUDA call within an MPI call counts as MPI time.
#pragma once

#include "recorder/state.h"

namespace rankgauge {

void enterGpuCall();
void leaveGpuCall();

// Does nothing unless the thread is in a call that counts.
void endGpuCallAt(Thread& thread, Ticks now);

}  // namespace rankgauge
