#include "probe/job.h"

#include <strings.h>
#include <unistd.h>

#include <optional>
#include <system_error>

#include "environment/sources.h"
#include "probe/job_folder.h"
#include "probe/job_id.h"
#include "probe/stacks.h"
#include "probe/unseen_teams.h"
#include "probe/variables.h"
#include "probe/watch.h"
#include "recorder/interface.h"
#include "runfile/file_size_guard.h"

namespace rankgauge {
namespace {

struct Rank {
  Job job;
  pid_t process = getpid();
  bool joined = false;
  bool measuring = false;
  bool handedOver = false;
  std::optional<RunPart> part;
  std::string tree;
};

// Never freed: a program may finalize MPI from an exit handler, after static destructors.
Rank* own;

// The child of a fork is no rank.
bool isRank() { return own != nullptr && own->process == getpid(); }

template <class Step>
bool attempt(Step step) {
  const FileSizeGuard guard;
  try {
    step();
    return true;
  } catch (const std::exception& failure) {
    const auto* system = dynamic_cast<const std::system_error*>(&failure);
    const int error = system == nullptr ? 0 : system->code().value();
    const std::string cause = error == ENOENT  ? "it was removed, or a node does not see it"
                              : error == EFBIG ? "a file would pass the limit of ulimit -f"
                                               : failure.what();
    const std::string text = "cannot write the run into " + own->job.runFolder + ": " + cause;
    leaveMark(kCauseMark, text);
    // Every rank finds a removed folder so.
    if (error != ENOENT || own->job.rank == 0) fprintf(stderr, "rankgauge: %s\n", text.c_str());
    return false;
  }
}

void joinAs(const std::string& id) {
  own->job.id = id;
  own->joined = attempt([] { JobFolder(own->job).join(); });
  findWatcher(own->job);
}

}  // namespace

void joinJob() {
  if (own != nullptr || variable(kOutputVariable).empty()) return;
  own = new Rank();
  own->job.runFolder = variable(kOutputVariable);
  if (const std::optional<std::string> id = idFromLauncher()) joinAs(*id);
}

void beginMeasuring(int rank, int worldSize, bool spawned) {
  if (!isRank() || own->job.size > 0) return;
  const Paused paused;
  own->job.rank = rank;
  own->job.size = worldSize;
  own->job.spawned = spawned;
  // One launch may start many worlds of one rank, as the wrong launcher does.
  if (own->job.id.empty() || worldSize == 1) {
    // Failing to leave is harmless here, and others of those worlds can cause it.
    try {
      if (own->joined) JobFolder(own->job).leave();
    } catch (const std::exception&) {
      own->joined = false;
    }
    joinAs(idWithoutLauncher(worldSize));
  }
  suspectUnseenTeams();
  samplesStacks = variable("RANKGAUGE_PROFILE") == "1";
  own->measuring = rankgauge_recorder.switchOn();
  if (own->measuring) {
    beginWatch(own->job);
  } else {
    fprintf(stderr, "rankgauge: rank %d has no memory to record in\n", rank);
  }
  removeOwnProbe();
}

void readRecording() {
  if (!isRank() || !own->measuring) return;
  const Paused paused;
  attempt([] {
    confirmUnseenTeams();
    settleGpus(true);
    OwnRecording recording = OwnRecording::read();
    recording.addFacts(rankFacts(), own->job.rank);
    own->part.emplace(recording, own->job.rank);
    own->tree = packStacks();
  });
}

void leaveJob() {
  if (!isRank()) return;
  if (std::exchange(own->measuring, false)) rankgauge_recorder.switchOff();
  announceFinalizing();
  if (!std::exchange(own->joined, false)) return;
  own->handedOver = attempt([] {
    const JobFolder folder(own->job);
    own->part ? folder.leave(*own->part, own->tree) : folder.leave();
  });
}

void releaseWatcher() {
  if (isRank()) endWatch(own->handedOver && JobFolder(own->job).isDone());
}

}  // namespace rankgauge
