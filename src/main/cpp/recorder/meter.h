// What only the kernel knows of a thread: its time on a CPU, its cycles and its instructions.
// Asking costs a system call or two, so a thread asks only when it changes what it does, and at
// most once in a period that keeps the cost near a five-hundredth. A stretch that is longer than
// the period thus gets a reading to itself, and shorter ones share theirs by their times.
#pragma once

#include "recorder/clock.h"
#include "recorder/progress.h"

namespace rankgauge {

// Only its own thread uses it.
class Meter {
 public:
  // Adds what belongs to useful time since the last reading. `notUseful` is the thread's running
  // total of all other ticks. Returns when the next reading is due.
  Ticks read(const Clock& clock, Ticks now, Ticks notUseful, Progress& totals);

  void close();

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
  void credit(const Reading& next, Progress& totals) const;

  bool started_;
  bool exact_;
  int files_[2];
  Ticks period_;
  Reading last_;
};

}  // namespace rankgauge
