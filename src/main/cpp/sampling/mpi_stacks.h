// Under `run --profile`, attributes MPI time to call stacks, in a rank that its watcher cannot
// sample.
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

// As StackTree packs it. The rest of the rank's time is one frame, which says why it was not
// sampled.
std::string packMpiStacks(const std::string& reason);

}  // namespace rankgauge
