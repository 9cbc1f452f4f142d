#include "watcher/snapshot.h"

#include <sys/stat.h>
#include <unistd.h>

#include <utility>

#include "base/errors.h"
#include "base/output_file.h"
#include "environment/names.h"

namespace rankgauge::watcher {
namespace {

void add(RunPart& node, const Rank& rank) {
  if (!rank.reading.empty()) node.merge(rank.reading);
  node.environment.add(rank.facts, rank.number);
  RankState& state = node.job.ranks[rank.number];
  const RankState read = std::exchange(state, rank.state);
  state.host = hostName();
  state.lastCall = rank.finalizing ? "MPI_Finalize" : read.lastCall;
  state.inLastCall = rank.finalizing || read.inLastCall;
  if (!rank.end) state.endedAt.reset();
}

}  // namespace

void SnapshotFile::write(const JobHeader& job, const std::vector<Rank>& ranks) {
  errorOf([&] {
    RunPart node;
    node.job = job;
    for (const Rank& rank : ranks) {
      if (rank.number < 0) continue;
      if (path_.empty())
        path_ = folder_ + "/snapshot-" + job.id + "-" + std::to_string(rank.number) + ".json";
      add(node, rank);
    }
    if (path_.empty()) return;
    // The user may have removed it.
    mkdir(folder_.c_str(), 0777);
    OutputFile file(path_);
    node.writeSnapshot(file.stream());
    file.commit(true);
  });
}

void SnapshotFile::remove() const { unlink(path_.c_str()); }

}  // namespace rankgauge::watcher
