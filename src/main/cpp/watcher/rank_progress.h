// Follows a rank from look to look: whether it gets on, and how much of its time is MPI's.
#pragma once

#include <deque>

#include "status/places.h"
#include "watcher/arena_view.h"

namespace rankgauge::watcher {

// A moment by the wall clock, which nodes share, and by either clock of the recorder.
struct Moment {
  int64_t wallNanos;
  int64_t monotonicNanos;
  Ticks counter;

  static Moment now() {
    return {nanosOf(CLOCK_REALTIME), rankgauge::monotonicNanos(), processorCounter()};
  }
  Ticks on(const Clock& clock) const { return clock.usesCounter() ? counter : monotonicNanos; }
};

class RankProgress {
 public:
  // Returns whether the rank has got on since the look before.
  bool look(const ArenaView& arena, const Moment& now);
  // Of the latest look, for a rank that was neither stopped nor frozen.
  void countAsRunnable() { runnable_ += sinceLastLook_; }
  void fillTimes(status::Place& place) const;

  int64_t steps() const { return steps_; }
  int64_t held() const { return looks_.back().nanos - movedAt_.monotonicNanos; }
  int64_t heldWhileRunnable() const { return runnable_; }
  const std::vector<ThreadView>& threads() const { return threads_; }
  bool isBlocked(const ThreadView& thread) const;
  bool isPolling(const ThreadView& thread) const;

  // The looks before and after the rank's last step, and its threads at the second.
  const Moment& beforeLastStep() const { return beforeMove_; }
  const Moment& afterLastStep() const { return movedAt_; }
  const std::vector<ThreadView>& threadsAfterLastStep() const { return threadsAtMove_; }

 private:
  struct Look {
    int64_t nanos;
    Ticks ticks;
    Ticks inMpi;
  };

  const ThreadCounters* earlier(const ThreadView& thread) const;

  Look first_{};
  // The recent ones.
  std::deque<Look> looks_;
  Moment lookedAt_{};
  Moment beforeMove_{};
  Moment movedAt_{};
  int64_t steps_ = -1;
  int64_t sinceLastLook_ = 0;
  int64_t runnable_ = 0;
  int64_t longestHeld_ = 0;
  std::vector<ThreadView> threads_;
  std::vector<ThreadView> earlierThreads_;
  std::vector<ThreadView> threadsAtMove_;
};

}  // namespace rankgauge::watcher
