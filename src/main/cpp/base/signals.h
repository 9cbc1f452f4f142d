#pragma once

#include <pthread.h>

#include <csignal>
#include <initializer_list>

namespace rankgauge {

inline sigset_t signalSet(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

// Blocks all signals on this thread while it exists.
class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before_);
  }
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

// The thread blocks all signals, so that it never runs the program's handlers.
inline bool startDetachedThread(void* (*run)(void*)) {
  const BlockedSignals blocked;
  pthread_t thread{};
  return pthread_create(&thread, nullptr, run, nullptr) == 0 && pthread_detach(thread) == 0;
}

}  // namespace rankgauge
