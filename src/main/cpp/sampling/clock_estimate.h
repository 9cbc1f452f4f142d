// Follows another node's clock from a series of measurements.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "recorder/common_clock.h"

namespace rankgauge {

struct ClockMeasurement {
  int64_t at;
  int64_t offset;
  // The offset is off by at most half of it.
  int64_t roundTrip;
};

class ClockEstimate {
 public:
  // Returns whether the mapping has changed.
  bool add(const ClockMeasurement& next) {
    if (!mapping_.isAligned()) {
      older_ = newer_ = next;
      begunAt_ = next.at;
      fastest_ = next.roundTrip;
      mapping_ = {next.at, next.offset, 0, next.roundTrip / 2, {}};
      return true;
    }
    // A slow answer tells less than the prediction does, unless the network has become slower.
    if (next.roundTrip > 2 * fastest_ && ++slowInARow_ < kMaxSlowInARow) return false;
    fastest_ = slowInARow_ >= kMaxSlowInARow ? next.roundTrip : std::min(fastest_, next.roundTrip);
    slowInARow_ = 0;
    const int64_t miss = std::abs(mapping_.commonTime(next.at) - next.at - next.offset);
    errorSum_ += real(fastest_ + miss) / 2 * real(next.at - mapping_.measuredAt);
    mapping_ = {next.at,
                next.offset,
                driftUntil(next),
                static_cast<int64_t>(errorSum_ / real(std::max<int64_t>(next.at - begunAt_, 1))),
                {}};
    return true;
  }

  const ClockMapping& mapping() const { return mapping_; }

 private:
  static constexpr int kMaxSlowInARow = 4;
  // NTP changes a clock's rate now and then, so the drift is that of the last 8 to 16 seconds.
  static constexpr int64_t kDriftNanos = 8000000000;

  static double real(int64_t value) { return static_cast<double>(value); }

  double driftUntil(const ClockMeasurement& next) {
    if (next.at - newer_.at > kDriftNanos) older_ = std::exchange(newer_, next);
    const int64_t change = next.offset - older_.offset;
    // A change within the measurements' own error is no drift.
    return 4 * std::abs(change) < next.roundTrip + older_.roundTrip
               ? 0
               : real(change) / real(std::max<int64_t>(next.at - older_.at, 1));
  }

  ClockMapping mapping_{};
  ClockMeasurement older_{};
  ClockMeasurement newer_{};
  int64_t begunAt_ = 0;
  int64_t fastest_ = 0;
  int slowInARow_ = 0;
  double errorSum_ = 0;
};

}  // namespace rankgauge
