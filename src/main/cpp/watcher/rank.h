#pragma once

#include "recorder/clock.h"
#include "run/run_part.h"
#include "stacks/stack_sampler.h"

namespace rankgauge::watcher {

// A rank of this node, alive or not.
struct Rank {
  int connection = -1;
  int process = -1;
  pid_t pid = 0;
  int arena = -1;
  uint64_t arenaAddress = 0;
  int number = -1;
  bool finalizing = false;
  RankFacts facts;
  RankState state;
  // A rank updates its own value only in MPI calls.
  int64_t peakMemory = 0;

  // A moment by the wall clock, which nodes share, and by either clock of the recorder.
  struct Moment {
    int64_t wallNanos;
    int64_t monotonicNanos;
    Ticks counter;
  };
  std::optional<Moment> end;

  // What its memory last held, as a snapshot; empty until a reading has succeeded.
  std::string reading;
  bool readingIsFinal = false;

  // Both are empty unless the job is profiled.
  std::shared_ptr<StackSampler> sampler;
  std::string tree;
};

// In the /proc of another PID namespace, a rank's number is another process's.
bool seesOwnProcesses();

// Replaces the rank's reading, unless its memory is inconsistent just now.
void readArena(Rank& rank);

}  // namespace rankgauge::watcher
