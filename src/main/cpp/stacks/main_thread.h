// What the kernel and the recorder tell of a rank's main thread while it has no CPU.
#pragma once

#include "stacks/sampled_rank.h"
#include "stacks/unwinder.h"

namespace rankgauge {

class MainThread {
 public:
  MainThread(const SampledRank::Facts& rank, const ProcessMemory& memory);
  ~MainThread();
  MainThread(const MainThread&) = delete;
  MainThread& operator=(const MainThread&) = delete;

  // Whether it sleeps. `where` stays empty if the kernel does not tell that.
  bool sleeps(std::optional<ThreadState>& where) const;
  // For how long it has been ready to run without a CPU, since the last call.
  int64_t takeNanosWithoutCpu();
  // Whether it is in a loop that counts as waiting.
  bool isPolling(int64_t now);

 private:
  const ProcessMemory& memory_;
  uint64_t counters_;
  int systemCall_;
  int status_;
  int delays_;
  int64_t delayed_ = 0;
  int64_t pollingTicks_ = 0;
  int64_t polledAt_ = 0;
};

}  // namespace rankgauge
