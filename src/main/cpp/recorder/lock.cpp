#include "recorder/lock.h"

#include <linux/membarrier.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

namespace rankgauge {
namespace {

constexpr int kTimesToEarnFavour = 4096;
constexpr int kIntrusionsToEndFavour = 256;

std::atomic<bool> canFenceOthers;

void* registerForFences(void* /*unused*/) {
  canFenceOthers = syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
  return nullptr;
}

// Registering sleeps for some 20 ms in the kernel, which must not be a measured thread's time.
void registerInBackground() {
  sigset_t all;
  sigset_t own;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &own);
  pthread_t thread{};
  if (pthread_create(&thread, nullptr, registerForFences, nullptr) == 0) pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &own, nullptr);
}

void awaitClear(const std::atomic<bool>& flag) {
  for (int spins = 0; flag.load(std::memory_order_acquire);) {
    if (spins < 200) {
      ++spins;
    } else {
      sched_yield();
    }
  }
}

}  // namespace

void Lock::acquireByExchange(const void* self) {
  while (held_.exchange(true, std::memory_order_acquire)) awaitClear(held_);
  const void* favourite = favourite_.load(std::memory_order_relaxed);
  if (favourite == nullptr) {
    if (intrusions_ == 0) considerFavouring(self);
  } else if (favourite != self) {
    // After this, either the favourite sees held_, or this thread sees it inside.
    syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0);
    awaitClear(favouriteInside_);
    if (++intrusions_ == kIntrusionsToEndFavour) favourite_ = nullptr;
  }
}

void Lock::considerFavouring(const void* self) {
  timesInARow_ = self == lastHolder_ ? timesInARow_ + 1 : 0;
  lastHolder_ = self;
  if (timesInARow_ < kTimesToEarnFavour) return;
  timesInARow_ = 0;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, registerInBackground);
  if (canFenceOthers) favourite_ = self;
}

}  // namespace rankgauge
