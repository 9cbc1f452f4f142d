// What the watcher must know of a rank's process, to tell where it is.
#pragma once

#include <array>

#include "recorder/match_table.h"
#include "sampling/java_threads.h"
#include "stacks/python_stacks.h"

namespace rankgauge {

// The pointers are into the rank's arena, and may be null.
struct WatchedProcess {
  // As the rank's own namespace numbers it, like the threads.
  int64_t id;
  const recorder::MatchTable* table;
  const JavaThreads* java;
  PythonInterpreter python;
  // Those that MPI has started for itself.
  std::array<int32_t, 64> helperThreads;
};

}  // namespace rankgauge
