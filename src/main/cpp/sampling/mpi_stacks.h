// Under `run --profile`, attributes MPI time to call stacks.
#pragma once

#include <string>

#include "recorder/thread_counters.h"

namespace rankgauge {

extern __attribute__((visibility("hidden"))) bool samplesStacks;

void sampleStack(const char* function);

// After a call has been counted. The name must be a constant.
inline void noteCall(const char* function) {
  if (__builtin_expect(samplesStacks, false)) sampleStack(function);
}

// This rank's call tree, as StackTree packs it; empty if it has not sampled.
std::string packStacks();

}  // namespace rankgauge
