// Under `run --profile`, gives MPI's time to the call stacks that have spent it.
#pragma once

#include <string>

#include "mpi/family.h"
#include "recorder/lane.h"

namespace rankgauge {

extern __attribute__((visibility("hidden"))) bool samplesStacks;

void sampleStack(int function);

// After a call of the Function with that index has been counted.
inline void noteCall(int function) {
  if (__builtin_expect(samplesStacks, false)) sampleStack(function);
}

// Collective. If any rank has sampled, rank 0 writes every rank's tree. Returns 0 or an errno.
int writeStacks(MPI_Comm comm, const std::string& path);

}  // namespace rankgauge
