#pragma once

#include <cerrno>
#include <csignal>
#include <ctime>

#include "base/signals.h"

namespace rankgauge {

// While a guard exists, this thread's writes past `ulimit -f` fail with EFBIG instead of killing
// the process with SIGXFSZ.
class FileSizeGuard {
 public:
  FileSizeGuard() {
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &signal_, &before);
    wasBlocked_ = sigismember(&before, SIGXFSZ) == 1;
  }

  ~FileSizeGuard() {
    if (wasBlocked_) return;
    const int savedErrno = errno;
    const timespec now{};
    sigtimedwait(&signal_, nullptr, &now);
    pthread_sigmask(SIG_UNBLOCK, &signal_, nullptr);
    errno = savedErrno;
  }

  FileSizeGuard(const FileSizeGuard&) = delete;
  FileSizeGuard& operator=(const FileSizeGuard&) = delete;

 private:
  const sigset_t signal_ = signalSet({SIGXFSZ});
  bool wasBlocked_;
};

}  // namespace rankgauge
