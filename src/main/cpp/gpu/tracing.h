// Has CUPTI feed the recorder. A build without CUDA's headers has no_tracing.cpp in its place.
#pragma once

#include "recorder/records.h"

namespace rankgauge::gpu::tracing {

// Call once, and successfully, before the other functions. `onDevice` then gets a device's ordinal
// whenever the device is seen in use: on any thread, and possibly within a CUDA call.
GpuProblem subscribe(void (*onDevice)(int ordinal), bool cudaHasStarted);

// Starts or stops the tracing of calls, kernels and copies. Returns whether it could.
bool enable(bool on);

// Reads the buffers whose work has all finished. With `all` it reads the others too, and their
// unfinished work is lost.
void flush(bool all);

}  // namespace rankgauge::gpu::tracing
