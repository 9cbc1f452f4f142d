// Time in ticks: the processor's counter where it can be trusted, otherwise nanoseconds.
#pragma once

#include <cstdint>
#include <ctime>

namespace rankgauge {

using Ticks = int64_t;

inline int64_t nanosOf(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

inline int64_t monotonicNanos() { return nanosOf(CLOCK_MONOTONIC); }

// Only where a Clock says that it uses this.
inline Ticks processorCounter() {
#ifdef __x86_64__
  return static_cast<Ticks>(__builtin_ia32_rdtsc());
#else
  return 0;
#endif
}

class Clock {
 public:
  void start();

  bool usesCounter() const { return usesCounter_; }
  Ticks now() const {
    return __builtin_expect(usesCounter_, true) ? processorCounter() : monotonicNanos();
  }

  // About what it costs to time and count an MPI call, a visit to a region or a file access.
  Ticks costOfInterval() const { return costOfInterval_; }

  // The first call calibrates over all the time since start(), so starting costs no waiting.
  int64_t nanos(Ticks ticks);

  struct Reading {
    Ticks ticks;
    int64_t nanos;
  };

  // By a reading of the monotonic clock. Just after start() it is rough.
  double nanosPerTickUntil(Reading end) const {
    if (!usesCounter_ || end.ticks <= origin_.ticks || end.nanos <= origin_.nanos) return 1;
    return static_cast<double>(end.nanos - origin_.nanos) /
           static_cast<double>(end.ticks - origin_.ticks);
  }

  // Reads this clock and another at the same moment. Keeps the tightest attempt, since any one may
  // be interrupted.
  template <class ReadNanos>
  Reading correlate(int attempts, ReadNanos readNanos) const {
    Reading best{};
    for (Ticks narrowest = INT64_MAX; attempts > 0; --attempts) {
      const Ticks before = now();
      const int64_t nanos = readNanos();
      const Ticks width = now() - before;
      if (width < narrowest) {
        narrowest = width;
        best = {before + width / 2, nanos};
      }
    }
    return best;
  }

 private:
  bool usesCounter_;
  int32_t costOfInterval_;
  Reading origin_;
  double nanosPerTick_;
};

}  // namespace rankgauge
