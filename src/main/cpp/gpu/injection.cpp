// What CUDA_INJECTION64_PATH names: the driver opens it and calls this as it starts. It is a
// library of its own, so that the preloaded probe hides no other tool's function of this name.
#include "gpu/tracing_control.h"

extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  rankgauge::gpu::injectTracing();
  return 1;
}
