// A node's snapshot file. The format is described in docs/files.md.
#pragma once

#include "watcher/rank.h"

namespace rankgauge::watcher {

class SnapshotFile {
 public:
  explicit SnapshotFile(std::string folder) : folder_(std::move(folder)) {}

  // The node's first rank names its files.
  void noteRank(const JobHeader& job, int rank);
  // Without an ending; empty until then.
  const std::string& path() const { return path_; }

  // Replaces the file with the ranks' readings. A failure leaves the earlier one.
  void write(const JobHeader& job, const std::vector<Rank>& ranks);
  void remove() const;

 private:
  std::string folder_;
  std::string path_;
};

}  // namespace rankgauge::watcher
