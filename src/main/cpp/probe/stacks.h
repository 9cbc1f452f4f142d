// Under `run --profile`, gives MPI's time to the call stacks that have spent it.
#pragma once

#include <string>

#include "recorder/lane.h"

namespace rankgauge {

extern __attribute__((visibility("hidden"))) bool samplesStacks;

void sampleStack(int function);

// After a call of the Function with that index has been counted.
inline void noteCall(int function) {
  if (__builtin_expect(samplesStacks, false)) sampleStack(function);
}

// This rank's call tree, as StackTree packs it; empty if it has not sampled.
std::string packStacks();

}  // namespace rankgauge
