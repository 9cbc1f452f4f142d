// Folds the ranks' records of a region into its totals: first each node, and then the nodes.
#pragma once

#include <vector>

#include "recorder/records.h"

namespace rankgauge {

// The quantities of any number of ranks. With numMpiRanks 0 it is the fold's neutral element.
struct Totals {
  using Count = int64_t;
  // A day on 100,000 cores overflows 2^63 nanoseconds. A double is exact up to 104 days of them.
  using Sum = double;
  using Quotient = double;

#define OF_RANK(...)
#define OF_BOTH(key, zero, type, ...) type key;
#define OF_TOTALS(key, zero, type, ...) type key;
#include "recorder/quantities.inc"
};

// One rank's measurements of a region.
struct RankRow {
  RankRecord record{};
  std::vector<DeviceRecord> devices;

  static RankRow of(const RegionReading& reading) {
    return {reading.rank, {reading.devices, reading.devices + reading.numDevices}};
  }
};

// `elapsed` is the longest elapsed time on any node. A rank that was in the region for less counts
// as having waited in MPI for the difference.
Totals foldNode(const std::vector<RankRow>& ranks, int64_t elapsed);

// Like an MPI operator, it leaves the result in `later`.
void fold(const Totals& earlier, Totals& later);

}  // namespace rankgauge
