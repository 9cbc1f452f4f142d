#include "watcher/snapshot.h"

#include <sys/stat.h>
#include <unistd.h>

#include <utility>

#include "base/errors.h"
#include "base/output_file.h"
#include "environment/names.h"
#include "run/rank_entries.h"

namespace rankgauge::watcher {
namespace {

constexpr const char* kBeforeHeld = ".before";

void add(RunPart& node, const Rank& rank, const std::string& reading) {
  if (!reading.empty()) node.merge(reading);
  node.environment.add(rank.facts, rank.number);
  RankState& state = node.job.ranks[rank.number];
  const RankState read = std::exchange(state, rank.state);
  state.host = hostName();
  state.lastCall = rank.finalizing ? "MPI_Finalize" : read.lastCall;
  state.inLastCall = rank.finalizing || read.inLastCall;
  if (!rank.end) state.endedAt.reset();
}

void writeTrees(const std::string& path, int64_t worldSize, const std::vector<Rank>& ranks) {
  if (std::all_of(ranks.begin(), ranks.end(), [](const Rank& rank) { return rank.tree.empty(); }))
    return;
  OutputFile file(path);
  fwrite(&worldSize, sizeof worldSize, 1, file.stream());
  for (const Rank& rank : ranks) {
    const std::string entry = rank.tree.empty() ? "" : asEntry(rank.number, rank.tree);
    fwrite(entry.data(), 1, entry.size(), file.stream());
  }
  file.commit(true);
}

void writeReadings(const std::string& path, const JobHeader& job, const std::vector<Rank>& ranks,
                   bool beforeHeld) {
  RunPart node;
  node.job = job;
  for (const Rank& rank : ranks) {
    const bool isCut = beforeHeld && !rank.readingBeforeHeld.empty();
    if (rank.number >= 0) add(node, rank, isCut ? rank.readingBeforeHeld : rank.reading);
  }
  OutputFile file(path);
  node.writeSnapshot(file.stream());
  file.commit(true);
}

}  // namespace

void SnapshotFile::noteRank(const JobHeader& job, int rank) {
  if (path_.empty()) path_ = folder_ + "/snapshot-" + job.id + "-" + std::to_string(rank);
}

void SnapshotFile::write(const JobHeader& job, const std::vector<Rank>& ranks) {
  if (path_.empty()) return;
  // The user may have removed it.
  mkdir(folder_.c_str(), 0777);
  // These first, since a reader waits only for the snapshot.
  errorOf([&] { writeTrees(path_ + ".stacks", job.worldSize, ranks); });
  const auto isHeld = [](const Rank& rank) { return !rank.readingBeforeHeld.empty(); };
  if (std::none_of(ranks.begin(), ranks.end(), isHeld) ||
      errorOf([&] { writeReadings(path_ + kBeforeHeld, job, ranks, true); }) != 0)
    unlink((path_ + kBeforeHeld).c_str());
  errorOf([&] { writeReadings(path_ + ".json", job, ranks, false); });
}

void SnapshotFile::remove() const {
  for (const char* ending : {".json", ".stacks", kBeforeHeld, status::kPlacesEnding}) {
    if (!path_.empty()) unlink((path_ + ending).c_str());
  }
}

}  // namespace rankgauge::watcher
