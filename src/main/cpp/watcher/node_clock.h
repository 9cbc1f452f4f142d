// Gives the ranks of this node the job's common clock. A job on one node opens no socket.
#pragma once

#include <mutex>
#include <vector>

#include "run/file_gather.h"
#include "sampling/clock_alignment.h"
#include "watcher/rank.h"

namespace rankgauge::watcher {

class NodeClock {
 public:
  explicit NodeClock(bool aligns) : begun_(!aligns) { clock_.start(); }

  // After a rank's hello. The job's rank is that one.
  void add(const Rank& rank, const Job& job);

  // Begins the alignment, once another node is known to have joined and rank 0's place is known.
  void update(const std::vector<Rank>& ranks);

  // Whether update has yet to find another node.
  bool isWaiting() const { return !begun_ && job_.size > static_cast<int>(arenas_.size()); }

 private:
  CounterTime counterTime() const;
  void publish(const ClockMapping& mapping);
  void writeInto(int arena) const;

  Job job_;
  Clock clock_{};
  bool begun_;
  bool hasRankZero_ = false;
  std::mutex lock_;
  std::vector<int> arenas_;
  ClockMapping mapping_{};
  int64_t version_ = 0;
  // Last, so that its thread ends first.
  std::optional<ClockAlignment> alignment_;
};

}  // namespace rankgauge::watcher
