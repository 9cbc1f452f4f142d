// A child that has called exec always raises SIGCHLD when it ends. So an intermediate child, cloned
// with no exit signal, starts the program and exits. Both share the suspended caller's memory, as
// with vfork: fork would disturb pages that the network has pinned.
#include "base/orphan_process.h"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <vector>

#include "base/signals.h"

// glibc's clone, under the name that sanitizers do not intercept and take for a fork.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" int __clone(int (*function)(void*), void* stack, int flags, void* argument, ...);

namespace rankgauge {
namespace {

constexpr size_t kStackBytes = 32 << 10;

struct Start {
  const char* program;
  const char* const* arguments;
  int input;
  char* stacks;
  int error;
};

int becomeProgram(void* given) {
  Start& start = *static_cast<Start*>(given);
  const char* const noEnvironment[] = {nullptr};
  syscall(SYS_dup3, start.input, STDIN_FILENO, 0);
  syscall(SYS_execve, start.program, start.arguments, noEnvironment);
  start.error = errno;
  return 1;
}

int startProgram(void* given) {
  Start& start = *static_cast<Start*>(given);
  const int flags = CLONE_VM | CLONE_VFORK | SIGCHLD;
  if (__clone(becomeProgram, start.stacks + kStackBytes, flags, given) < 0) start.error = errno;
  return 0;
}

}  // namespace

int startOrphan(const char* program, const char* const* arguments, int input) {
  // An orphan goes to the nearest subreaper, which must not be the caller.
  int isSubreaper = 0;
  prctl(PR_GET_CHILD_SUBREAPER, &isSubreaper);
  if (isSubreaper != 0) prctl(PR_SET_CHILD_SUBREAPER, 0);
  std::vector<char> stacks(2 * kStackBytes);
  Start start{program, arguments, input, stacks.data(), 0};
  // The program's handlers must not run in the children.
  const BlockedSignals blocked;
  const int child =
      __clone(startProgram, &stacks[0] + stacks.size(), CLONE_VM | CLONE_VFORK, &start);
  if (child < 0) {
    start.error = errno;
  } else {
    waitpid(child, nullptr, __WCLONE);
  }
  if (isSubreaper != 0) prctl(PR_SET_CHILD_SUBREAPER, 1);
  return start.error;
}

}  // namespace rankgauge
