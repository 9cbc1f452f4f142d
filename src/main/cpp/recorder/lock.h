// The recorder's lock. It is held for nanoseconds, so it spins. Even so, its atomic exchange would
// be a quarter of what a region costs. So a thread that takes it very often, as a rank's one
// working thread does, becomes its favourite and takes it with plain stores. Any other thread then
// supplies the missing fence with the membarrier system call, and ends the favour if it needs to
// often.
#pragma once

#include <atomic>

namespace rankgauge {

class Lock {
 public:
  // `self` tells the calling thread from all others, or is null. Returns whether it came in as the
  // favourite, which release needs to know.
  bool acquire(const void* self) {
    if (self != nullptr && favourite_.load(std::memory_order_relaxed) == self) {
      favouriteInside_.store(true, std::memory_order_relaxed);
      std::atomic_signal_fence(std::memory_order_seq_cst);
      if (!held_.load(std::memory_order_acquire) &&
          favourite_.load(std::memory_order_relaxed) == self) {
        return true;
      }
      favouriteInside_.store(false, std::memory_order_release);
    }
    acquireByExchange(self);
    return false;
  }

  void release(bool asFavourite) {
    (asFavourite ? favouriteInside_ : held_).store(false, std::memory_order_release);
  }

 private:
  void acquireByExchange(const void* self);
  void considerFavouring(const void* self);

  std::atomic<bool> held_;
  std::atomic<bool> favouriteInside_;
  std::atomic<const void*> favourite_;
  const void* lastHolder_;
  int timesInARow_;
  int intrusions_;
};

}  // namespace rankgauge
