// A process's greatest resident size over time, in fixed memory.
#pragma once

#include <cstdint>

namespace rankgauge {

class MemoryHistory {
 public:
  // Threads that call this at once can spoil a reading, and nothing else.
  void add(int64_t nanos, int64_t bytes) {
    int count = count_;
    if (count > 0 && nanos - readings_[count - 1].nanos < leastGap_) return;
    if (count == kReadings) {
      count /= 2;
      for (int64_t i = 0; i < count; ++i) readings_[i] = readings_[2 * i];
      leastGap_ = (nanos - readings_[0].nanos) / count;
    }
    readings_[count] = {nanos, bytes};
    count_ = count + 1;
  }

  // The first reading at or after a moment, or else `latest`. A process that was seldom read so
  // shows no growth.
  int64_t bytesAt(int64_t nanos, int64_t latest) const {
    for (int i = 0; i < count_; ++i) {
      if (readings_[i].nanos >= nanos) return readings_[i].bytes;
    }
    return latest;
  }

  int64_t firstAt() const { return readings_[0].nanos; }

 private:
  static constexpr int kReadings = 128;

  struct Reading {
    int64_t nanos;
    int64_t bytes;
  };

  int count_;
  int64_t leastGap_;
  Reading readings_[kReadings];
};

}  // namespace rankgauge
