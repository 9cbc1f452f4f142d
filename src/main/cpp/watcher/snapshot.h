// A node's snapshot file. The format is described in docs/files.md.
#pragma once

#include "watcher/rank.h"

namespace rankgauge::watcher {

class SnapshotFile {
 public:
  explicit SnapshotFile(std::string folder) : folder_(std::move(folder)) {}

  // Replaces the file with the ranks' readings. A failure leaves the earlier one.
  void write(const JobHeader& job, const std::vector<Rank>& ranks);
  void remove() const;

 private:
  std::string folder_;
  // Without its ending.
  std::string path_;
};

}  // namespace rankgauge::watcher
