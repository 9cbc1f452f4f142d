// A node's snapshot file. The format is described in docs/files.md.
#pragma once

#include <vector>

#include "environment/names.h"
#include "watcher/rank.h"

namespace rankgauge::watcher {

struct Job {
  std::string folder;
  std::string id;
  int64_t worldSize = 0;
  bool spawned = false;
  std::string program;
  // The first signal that has asked the node's processes to end, or 0; and when, by the wall clock.
  int signal = 0;
  int64_t signalledAt = 0;
};

class SnapshotFile {
 public:
  // Replaces the file with the ranks' readings. A failure leaves the earlier one.
  void write(const Job& job, const std::vector<Rank>& ranks);
  void remove() const;

 private:
  std::string path_;
  std::string processor_ = processorName();
};

}  // namespace rankgauge::watcher
