// Looks at the node's ranks twice a second, and keeps the file that tells where they are.
#pragma once

#include "base/distinct_values.h"
#include "stacks/code_map.h"
#include "watcher/rank.h"

namespace rankgauge::watcher {

class PlacesFile {
 public:
  int64_t dueAt() const { return lookDueAt_; }

  // Writes the file if a place has changed, or its period has passed. A failure leaves the earlier
  // one.
  void look(const JobHeader& job, std::vector<Rank>& ranks, const std::string& path);

 private:
  // Both return whether the place has changed.
  bool lookAt(Rank& rank, const Moment& now);
  bool describeIfDue(Rank& rank, const Moment& now);
  void noteEnd(Rank& rank, const Moment& end);
  void readCounts(Rank& rank, bool withCounts);
  void write(const JobHeader& job, std::vector<Rank>& ranks, const std::string& path);

  int64_t lookDueAt_ = 0;
  int64_t lookedAt_ = monotonicNanos();
  int64_t writeDueAt_ = 0;
  // The time that may yet go into descriptions and writing.
  int64_t credit_ = kMostCredit;
  bool hasChanged_ = false;
  size_t mostChannels_ = 0;
  DistinctValues<std::string> signatures_;
  CodeMap code_{0};

  static constexpr int64_t kMostCredit = 2 * status::kSecond;
};

}  // namespace rankgauge::watcher
