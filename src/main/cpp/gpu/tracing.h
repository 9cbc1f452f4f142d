// Has CUPTI feed the recorder. A build without CUDA's headers has no_tracing.cpp in its place.
#pragma once

#include "recorder/records.h"

namespace rankgauge::gpu::tracing {

// Once. From then on, `onDevice` gets the ordinal of a device whenever it is seen in use, on any
// thread, and perhaps within a CUDA call. The others need this to have succeeded.
GpuProblem subscribe(void (*onDevice)(int ordinal), bool cudaHasStarted);

// Starts or stops the tracing of calls, kernels and copies. Returns whether it could.
bool enable(bool on);

// Takes the buffers in which all work has finished. With `all` it takes the others too, and never
// learns of the work that was unfinished.
void flush(bool all);

}  // namespace rankgauge::gpu::tracing
