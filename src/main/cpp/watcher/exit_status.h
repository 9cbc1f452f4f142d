// Gets the exit status of a process that is not our child, through a pidfd. Linux supports this
// from 6.15 on; older headers lack the declarations.
#pragma once

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdint>
#include <optional>

namespace rankgauge::watcher {

// -1 on kernels that have no descriptors for processes.
inline int openProcess(pid_t id) {
  constexpr long kPidfdOpen = 434;
  return static_cast<int>(syscall(kPidfdOpen, id, 0));
}

// The status as wait gives it. It is known only once the parent has reaped the process, so this
// waits up to the timeout.
inline std::optional<int> exitStatusOf(int process, int timeoutMillis) {
  struct Info {
    uint64_t mask;
    uint32_t unused[13];
    int32_t status;
  };
  constexpr uint64_t kExit = 1U << 3U;
  for (const bool waited : {false, true}) {
    Info info{kExit, {}, 0};
    if (ioctl(process, _IOWR(0xFF, 11, Info), &info) != 0) break;
    if ((info.mask & kExit) != 0) return info.status;
    pollfd reaped{process, 0, 0};
    if (!waited) poll(&reaped, 1, timeoutMillis);
  }
  return std::nullopt;
}

}  // namespace rankgauge::watcher
