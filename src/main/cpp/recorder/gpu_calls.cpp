#include "recorder/gpu_calls.h"

namespace rankgauge {

void enterGpuCall() {
  // A thread that the recorder has not met is in no region.
  Thread* thread = ownThread();
  if (thread == nullptr || thread->gpu.depth++ > 0) return;
  if (!recorder::measuring || thread->pauses != 0 || thread->enteredAt.get() != 0) return;
  thread->gpu.enteredAt = transitionTime(*thread);
  thread->gpu.mpiAtEntry = thread->mpiTicks.get();
}

void leaveGpuCall() {
  Thread* thread = ownThread();
  // Tracing begins within cuInit, whose end then has no beginning.
  if (thread == nullptr || thread->gpu.depth == 0 || --thread->gpu.depth > 0) return;
  if (thread->gpu.enteredAt != 0) endGpuCallAt(*thread, transitionTime(*thread));
}

void endGpuCallAt(Thread& thread, Ticks now) {
  if (thread.gpu.enteredAt == 0) return;
  const Ticks ticks = thread.ticksInGpuCalls(now) - thread.gpu.ticks;
  thread.gpu.enteredAt = 0;
  thread.gpu.ticks += ticks;
  Progress& extra = thread.changeExtra();
  extra.gpu += ticks;
  ++extra.gpuCalls;
}

}  // namespace rankgauge
