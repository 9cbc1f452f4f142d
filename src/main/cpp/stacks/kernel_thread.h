// What the kernel tells of a thread of another process.
#pragma once

#include <optional>

#include "stacks/unwinder.h"

namespace rankgauge {

std::string folderOfThread(int64_t process, int64_t thread);

struct SystemCall {
  // -1 for a thread that is held up in another way, as by a page fault.
  int64_t number;
  std::array<uint64_t, 6> arguments;
  ThreadState where;

  // From the text of the file `syscall`, which takes the right to trace the process. Empty for a
  // thread that runs.
  static std::optional<SystemCall> parse(const std::string& text);
};

// R, S, D, T and so on, from the text of the file `stat`; 0 if it tells none.
char stateInStat(std::string_view text);

class KernelThread {
 public:
  KernelThread(int64_t process, int64_t id) : id(id), folder_(folderOfThread(process, id)) {}
  static std::vector<KernelThread> allOf(int64_t process);

  int64_t id;

  std::string name() const;
  char state() const;
  int64_t cpuNanos() const;
  std::optional<SystemCall> systemCall() const;
  // What the call reads, writes or syncs; empty for any other call.
  std::string fileOf(const SystemCall& call) const;
  // Whether the call has no time limit, and only another thread of the process can end it.
  bool waitsForOwnThreads(const SystemCall& call) const;
  // Whether its process handles the signals of timers, children or I/O. A handler may post a
  // semaphore.
  bool handlesOwnEvents() const;

 private:
  std::string folder_;
};

}  // namespace rankgauge
