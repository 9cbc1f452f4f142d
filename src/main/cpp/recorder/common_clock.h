// The clock that all ranks of a job share, in nanoseconds. It is the wall clock of rank 0's node as
// of the start, carried on by a clock of that node, so that it never jumps.
#pragma once

#include <atomic>
#include <cstdint>

#include "recorder/clock.h"

namespace rankgauge {

// Add it to the monotonic clock for this node's time, which is the same in every time namespace.
inline int64_t nodeTimeShift() {
  int64_t shift = 0;
  int64_t narrowest = INT64_MAX;
  for (int attempt = 0; attempt < 8; ++attempt) {
    const int64_t before = monotonicNanos();
    const int64_t wall = nanosOf(CLOCK_REALTIME);
    const int64_t width = monotonicNanos() - before;
    if (width < narrowest) {
      narrowest = width;
      shift = wall - before - width / 2;
    }
  }
  return shift;
}

// A node's time as a fixed function of the processor's counter. All processes of the node agree on
// it, whatever NTP or a preloaded library does to their clocks.
struct CounterTime {
  Clock::Reading origin;
  // 0 where the node's time is that of the monotonic clock instead.
  double nanosPerTick;

  bool isUsed() const { return nanosPerTick != 0; }
  int64_t at(Ticks ticks) const {
    return origin.nanos +
           static_cast<int64_t>(static_cast<double>(ticks - origin.ticks) * nanosPerTick);
  }
};

// From a node's time to the common clock.
struct ClockMapping {
  // The node's time at which the offset was measured; 0 if the clocks are not aligned.
  int64_t measuredAt;
  int64_t offset;
  double drift;
  // How far off the result is, in the mean over the job so far.
  int64_t error;
  CounterTime counter;

  bool isAligned() const { return measuredAt != 0; }
  bool changesTime() const { return offset != 0 || counter.isUsed(); }

  int64_t commonTime(int64_t nodeTime) const {
    return nodeTime + offset +
           static_cast<int64_t>(drift * static_cast<double>(nodeTime - measuredAt));
  }
};

// Written by another thread or by the watcher. `version` is odd meanwhile.
struct PublishedMapping {
  std::atomic<int64_t> version;
  ClockMapping mapping;

  // Leaves `copy` as it is during a write, since the writer may have been killed.
  void copyTo(ClockMapping& copy) const {
    const int64_t before = version.load(std::memory_order_acquire);
    const ClockMapping read = mapping;
    std::atomic_thread_fence(std::memory_order_acquire);
    if (before % 2 == 0 && version.load(std::memory_order_relaxed) == before) copy = read;
  }

  void publish(const ClockMapping& next) {
    ++version;
    mapping = next;
    ++version;
  }
};

}  // namespace rankgauge
