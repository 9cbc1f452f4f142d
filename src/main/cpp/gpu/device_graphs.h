// CUPTI records device-launched graphs only while it traces every graph as a whole, which hides the
// copies and NCCL kernels inside. So graph tracing starts only once the program instantiates such a
// graph.
#pragma once

#include "gpu/cupti_library.h"

namespace rankgauge::gpu::device_graphs {

// Must precede CUDA's start. Otherwise, or with an old CUPTI, such a graph counts as a lost record.
void allow();

// For each call of the driver, as it begins.
void noteCall(CUpti_CallbackId id, const void* parameters);

// See tracing.h.
bool enable(bool on);

}  // namespace rankgauge::gpu::device_graphs
