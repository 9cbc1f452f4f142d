#include "recorder/lock.h"

#include <linux/membarrier.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/signals.h"

namespace rankgauge {
namespace {

constexpr int kAcquisitionsToBias = 4096;
constexpr int kConflictsToRevokeBias = 256;

std::atomic<bool> canFenceOthers;

void* registerForFences(void* /*unused*/) {
  canFenceOthers = syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
  return nullptr;
}

// Registering sleeps for some 20 ms in the kernel, which must not count as a measured thread's
// time.
void registerInBackground() { startDetachedThread(registerForFences); }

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
  const void* owner = biasOwner_.load(std::memory_order_relaxed);
  if (owner == nullptr) {
    if (conflicts_ == 0) considerBiasing(self);
  } else if (owner != self) {
    // After the barrier, either the bias owner sees held_, or this thread sees ownerInside_.
    syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0);
    awaitClear(ownerInside_);
    if (++conflicts_ == kConflictsToRevokeBias) biasOwner_ = nullptr;
  }
}

void Lock::considerBiasing(const void* self) {
  timesInARow_ = self == lastHolder_ ? timesInARow_ + 1 : 0;
  lastHolder_ = self;
  if (timesInARow_ < kAcquisitionsToBias) return;
  timesInARow_ = 0;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, registerInBackground);
  if (canFenceOthers) biasOwner_ = self;
}

}  // namespace rankgauge
