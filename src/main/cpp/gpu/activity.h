// Turns CUPTI's buffers of activity records into the recorder's device work.
#pragma once

#include "gpu/cupti_library.h"

namespace rankgauge::gpu::activity {

// Not CUPTI_ACTIVITY_KIND_KERNEL, which would run the program's kernels one at a time.
constexpr CUpti_ActivityKind kKinds[] = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                         CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMCPY2,
                                         CUPTI_ACTIVITY_KIND_MEMSET};

// See tracing.h.
bool supplyBuffers(void (*onDevice)(int ordinal));
void flush(bool all);

}  // namespace rankgauge::gpu::activity
