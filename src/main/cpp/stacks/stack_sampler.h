// Samples all threads of a rank from another process, on a thread of its own. That thread runs on
// the rank's CPUs, so each rank pays for its own samples.
#pragma once

#include <mutex>
#include <random>
#include <thread>

#include "stacks/cpu_samples.h"
#include "stacks/main_thread.h"
#include "stacks/stack_recorder.h"

namespace rankgauge {

class StackSampler {
 public:
  // `memory` is a descriptor of the rank's /proc/self/mem. Throws std::system_error.
  StackSampler(const SampledRank& rank, int memory);
  ~StackSampler() { stop(); }
  StackSampler(const StackSampler&) = delete;
  StackSampler& operator=(const StackSampler&) = delete;

  void stop();
  // The tree so far, as AddressTree packs it.
  std::string pack();

 private:
  void run();
  std::vector<pid_t> awaitEvents();
  void drain(pid_t thread, CpuSamples& samples);
  void findThreads();
  void addThread(pid_t thread);
  void giveRingsToBusyThreads();
  void tick(int64_t now);
  int64_t period() const;
  int64_t jittered(int64_t nanos);
  int64_t cpuNanosOfProcess() const;

  const SampledRank::Facts rank_;
  const ProcessMemory memory_;
  const int64_t begun_;
  const int64_t cpuNanosAtStart_;
  std::mutex lock_;
  StackRecorder recorder_;
  MainThread main_;
  std::map<pid_t, std::unique_ptr<CpuSamples>> threads_;
  // The CPU time of the threads that have no ring.
  std::map<pid_t, int64_t> idle_;
  bool hasNewThreads_ = true;
  int64_t threadStartedAt_ = 0;
  int64_t sleptAt_ = 0;
  int64_t sampledNanos_ = 0;
  int64_t tickedAt_;
  int64_t nextTick_;
  int64_t tunedAt_;
  std::minstd_rand random_;
  int stopping_ = -1;
  std::thread thread_;
};

}  // namespace rankgauge
