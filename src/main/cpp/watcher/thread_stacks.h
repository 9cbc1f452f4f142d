// Finds the site and the stack of a rank's thread, without stopping it.
#pragma once

#include "run/watched_process.h"
#include "stacks/kernel_thread.h"
#include "watcher/arena_view.h"

namespace rankgauge::watcher {

struct Stack {
  // The innermost place in the program. Native places are as in sampling/native_sites.h.
  std::string site;
  std::vector<std::string> frames;
};

struct JavaThread {
  char state;
  std::string name;
  Stack stack;
};

class ThreadStacks {
 public:
  // `code` is shared by the node's ranks, which mostly have the same files.
  ThreadStacks(const WatchedProcess& process, pid_t id, int memory, CodeMap& code);

  // Of the thread's latest MPI call.
  std::string siteOfCall(const ThreadView& thread);
  // A thread that runs is sampled once, where the kernel allows that.
  Stack of(const KernelThread& thread, bool isMain);

 private:
  Stack pythonStack(bool isMain, uint64_t stackPointer);
  Stack nativeStack(const ThreadState& state);

  const WatchedProcess& process_;
  ProcessMemory memory_;
  CodeMap& code_;
};

// Empty unless the rank is a JVM, and has left its threads since its last step.
std::vector<JavaThread> javaThreadsOf(const ArenaView& arena, const WatchedProcess& process,
                                      int64_t steps);

}  // namespace rankgauge::watcher
