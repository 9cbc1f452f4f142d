#include "gpu/tracing.h"

namespace rankgauge::gpu::tracing {

GpuProblem subscribe(void (* /*onDevice*/)(int), bool /*cudaHasStarted*/) {
  return GpuProblem::kNotBuilt;
}
bool enable(bool /*on*/) { return false; }
void flush(bool /*all*/) {}

}  // namespace rankgauge::gpu::tracing
