// Reads a thread's CPU time, cycles and instructions from the kernel. That costs a system call or
// two, so a thread reads only at a transition (such as entering MPI), and at most once per period,
// which keeps the overhead near 0.2%. An interval longer than the period gets its own reading;
// shorter intervals share one in proportion to their times.
#pragma once

#include <utility>

#include "recorder/clock.h"
#include "recorder/progress.h"

namespace rankgauge {

// Only its own thread uses it.
class Meter {
 public:
  // About 0.1 ms; less is the noise of interrupts.
  static constexpr Ticks kLeastPreemption = 250000;

  // Adds what belongs to useful time since the last reading. `notUseful` is the thread's running
  // total of all other ticks. Returns when the next reading is due.
  Ticks read(const Clock& clock, Ticks now, Ticks notUseful, Progress& totals);

  void close();

  // How long the thread was ready to run and had no CPU, between the last two readings.
  Ticks lastPreemption() const { return lastPreemption_; }
  // Since the last reading. It costs a system call.
  int64_t nanosOffCpu() const {
    return monotonicNanos() - last_.nanos - (nanosOf(CLOCK_THREAD_CPUTIME_ID) - last_.cpuNanos);
  }
  double nanosPerTick(const Clock& clock) const {
    return clock.nanosPerTickUntil({last_.ticks, last_.nanos});
  }

  // Whether a thread had no counters, so that the process's sums would be too small.
  bool lacksCounters() const { return started_ && files_[0] < 0; }

 private:
  struct Reading {
    Ticks ticks;
    Ticks notUseful;
    int64_t nanos;
    int64_t cpuNanos;
    // As the kernel gives a group of two events.
    struct {
      uint64_t count;
      uint64_t enabled;
      uint64_t running;
      uint64_t cycles;
      uint64_t instructions;
    } events;
  };

  void start();
  // How often the thread has slept and has lost its CPU, since the last call.
  std::pair<int64_t, int64_t> takeSwitches();
  void addDifference(const Reading& next, Progress& totals);

  bool started_;
  bool exact_;
  // Whether it has been seen to sleep outside useful time.
  bool sleepsInCalls_;
  int files_[2];
  Ticks period_;
  Ticks lastPreemption_;
  int64_t sleeps_;
  int64_t preemptions_;
  Reading last_;
};

}  // namespace rankgauge
