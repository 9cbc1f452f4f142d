// CUPTI records a graph that the device launches only while it traces all graphs as wholes, which
// hides their copies and NCCL's kernels. So that begins only once the program makes such a graph.
#pragma once

#include "gpu/cupti_library.h"

namespace rankgauge::gpu::device_graphs {

// Only before CUDA has started. Without it, or with an old CUPTI, such a graph is a lost record.
void allow();

// For each call of the driver, as it begins.
void noteCall(CUpti_CallbackId id, const void* parameters);

// See tracing.h.
bool enable(bool on);

}  // namespace rankgauge::gpu::device_graphs
