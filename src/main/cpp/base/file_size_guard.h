#pragma once

#include <cerrno>
#include <csignal>
#include <ctime>

namespace rankgauge {

// While one exists, a write of this thread past `ulimit -f` fails with EFBIG, and does not kill the
// process with SIGXFSZ.
class FileSizeGuard {
 public:
  FileSizeGuard() {
    sigemptyset(&signal_);
    sigaddset(&signal_, SIGXFSZ);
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
  sigset_t signal_{};
  bool wasBlocked_;
};

}  // namespace rankgauge
