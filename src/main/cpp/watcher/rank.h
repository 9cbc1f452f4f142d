#pragma once

#include "base/files.h"
#include "run/run_part.h"
#include "run/watched_process.h"
#include "stacks/stack_sampler.h"
#include "watcher/rank_progress.h"

namespace rankgauge::watcher {

// A rank of this node, alive or not.
struct Rank {
  int connection = -1;
  int process = -1;
  pid_t pid = 0;
  int arena = -1;
  uint64_t arenaAddress = 0;
  // Of its /proc/self/mem.
  int memory = -1;
  WatchedProcess watched{};
  int number = -1;
  bool finalizing = false;
  RankFacts facts;
  RankState state;
  // A rank updates its own value only in MPI calls.
  int64_t peakMemory = 0;

  std::optional<Moment> end;

  // What its memory last held, as a snapshot; empty until a reading has succeeded.
  std::string reading;
  // The same as of its last step; empty unless it is held.
  std::string readingBeforeHeld;
  bool readingIsFinal = false;

  RankProgress progress;
  status::Place place;
  // 0 if it has got on since. And the CPU time of its threads then, by their ids.
  int64_t describedAt = 0;
  std::map<int64_t, int64_t> cpuNanosOfThreads;

  // Both are empty unless the job is profiled.
  std::shared_ptr<StackSampler> sampler;
  std::string tree;
};

// Replaces the rank's readings, unless its memory is inconsistent just now.
void readArena(Rank& rank);

}  // namespace rankgauge::watcher
