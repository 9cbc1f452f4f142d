// The recorder's lock: a biased spin lock. It is held for nanoseconds, but an atomic exchange would
// still be a quarter of a region's cost. So the lock is biased towards a thread that takes it very
// often, such as a rank's only working thread, which then takes it with plain stores. Any other
// thread supplies the missing fence with the membarrier system call, and revokes the bias if that
// happens often.
#pragma once

#include <atomic>

namespace rankgauge {

class Lock {
 public:
  // `self` identifies the calling thread, or is null. Returns whether the biased path was taken,
  // which release needs to know.
  bool acquire(const void* self) {
    if (self != nullptr && biasOwner_.load(std::memory_order_relaxed) == self) {
      ownerInside_.store(true, std::memory_order_relaxed);
      std::atomic_signal_fence(std::memory_order_seq_cst);
      if (!held_.load(std::memory_order_acquire) &&
          biasOwner_.load(std::memory_order_relaxed) == self) {
        return true;
      }
      ownerInside_.store(false, std::memory_order_release);
    }
    acquireByExchange(self);
    return false;
  }

  void release(bool biased) {
    (biased ? ownerInside_ : held_).store(false, std::memory_order_release);
  }

 private:
  void acquireByExchange(const void* self);
  void considerBiasing(const void* self);

  std::atomic<bool> held_;
  std::atomic<bool> ownerInside_;
  std::atomic<const void*> biasOwner_;
  const void* lastHolder_;
  int timesInARow_;
  int conflicts_;
};

}  // namespace rankgauge
