// Turns a thread's registers into a path of the rank's tree: Python's frames, the native ones below
// them, and no more of MPI than the function that was called.
#pragma once

#include "stacks/address_tree.h"
#include "stacks/sampled_rank.h"
#include "stacks/unwinder.h"

namespace rankgauge {

class StackRecorder {
 public:
  struct Sample {
    bool isMain;
    int64_t nanosOnCpu;
    int64_t nanosOffCpu;
    // The thread is between the tests of a loop that only polls.
    bool isPolling;
  };

  StackRecorder(SampledRank rank, const ProcessMemory& memory);

  void noteNewCode() { code_.invalidate(); }
  // With no thread, the sample's place is not known.
  void add(const ThreadState* thread, const Sample& sample);
  void addUnsampled(const char* why, int64_t nanos);
  std::string pack() const { return tree_.pack(); }

 private:
  using Frames = std::vector<NativeStack::Frame>;

  // These remove frames. The first returns MPI's function, or nothing.
  std::string cutAtMpi(Frames& frames) const;
  void cutAtPython(Frames& frames);

  int32_t addPython(const ThreadState& thread, bool isMain, Frames& frames);

  SampledRank rank_;
  const ProcessMemory& memory_;
  CodeMap code_;
  PythonStacks python_;
  AddressTree tree_;
};

}  // namespace rankgauge
