// The library that CUDA_INJECTION64_PATH names: the driver calls this function as it starts. It is
// separate, so that the preloaded probe does not hide another tool's InitializeInjection.
#include "gpu/tracing_control.h"

extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  rankgauge::gpu::injectTracing();
  return 1;
}
