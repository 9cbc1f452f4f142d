#include "intercept/measured_rank.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <optional>
#include <system_error>
#include <utility>

#include "base/file_size_guard.h"
#include "base/files.h"
#include "base/text.h"
#include "environment/facts.h"
#include "environment/job_id.h"
#include "environment/probe_variables.h"
#include "gpu/tracing_control.h"
#include "intercept/unseen_teams.h"
#include "recorder/interface.h"
#include "run/file_gather.h"
#include "run/run_part.h"
#include "run/watcher_client.h"
#include "sampling/mpi_stacks.h"

namespace rankgauge {
namespace {

constexpr const char* kOwnThreads = "/proc/self/task";

struct Rank {
  Job job;
  pid_t process = getpid();
  bool joined = false;
  bool measuring = false;
  bool handedOver = false;
  // Empty until the recording has been read.
  std::string part;
  std::string tree;
  bool isProfiled = false;
  // Why the watcher does not sample it.
  std::string unsampled;
  std::vector<std::string> threadsBeforeMpi;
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
    // Every rank gets ENOENT for a removed folder, so only rank 0 reports it.
    if (error != ENOENT || own->job.rank == 0) fprintf(stderr, "rankgauge: %s\n", text.c_str());
    return false;
  }
}

// A jar of another release has loaded its own recorder, into which its regions go.
void warnOfOtherRelease() {
  const std::vector<std::string> loaded = loadedLibraries();
  const auto isRecorder = [](const std::string& path) {
    return contains(path, "/librankgauge_recorder_");
  };
  if (std::count_if(loaded.begin(), loaded.end(), isRecorder) > 1 && leaveMark(kOtherReleaseMark)) {
    fputs(
        "rankgauge: the program uses the jar of another release. Its MPI calls are measured, but "
        "its regions need the newer jar: that of this command, " RANKGAUGE_VERSION ".\n",
        stderr);
  }
}

void tellWatcherOfProcess() {
  beginMatching();
  WatchedProcess process{
      getpid(), recorder::matchTable, beginReadingJavaThreads(), ownPython(), {}};
  const std::vector<std::string>& before = own->threadsBeforeMpi;
  size_t helpers = 0;
  for (const std::string& thread : entriesOf(kOwnThreads)) {
    if (helpers < process.helperThreads.size() &&
        !std::binary_search(before.begin(), before.end(), thread))
      process.helperThreads[helpers++] = static_cast<int32_t>(strtol(thread.c_str(), nullptr, 10));
  }
  describeProcess(process);
}

void beginProfile() {
  own->isProfiled = true;
  const SampledRank rank{{getpid(), syscall(SYS_gettid),
                          reinterpret_cast<uint64_t>(recorder::ownCounters), ownPython()},
                         mpiFunctionsByAddress()};
  // The binding samples a JVM itself, and leaves its tree in the recorder.
  const bool isJvm = rankFacts().values.count("jvmVersion") > 0;
  own->unsampled = isJvm ? "a JVM that does not use Rankgauge's binding" : beginSampling(rank);
  samplesStacks = !own->unsampled.empty();
}

std::string takeTree() {
  if (!recorder::keptCallTree().empty()) return std::string(recorder::keptCallTree());
  const std::string sampled = samplesStacks ? "" : endSampling();
  return sampled.empty() ? packMpiStacks(samplesStacks ? own->unsampled : "the watcher has ended")
                         : sampled;
}

void joinAs(const std::string& id) {
  own->job.id = id;
  own->joined = attempt([] { FileGather(own->job).join(); });
  findWatcher(own->job);
}

}  // namespace

void joinJob() {
  if (own != nullptr || variable(kOutputVariable).empty()) return;
  own = new Rank();
  own->threadsBeforeMpi = entriesOf(kOwnThreads);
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
    // A failure to leave is harmless here, and the other single-rank worlds can cause one.
    try {
      if (own->joined) FileGather(own->job).leave();
    } catch (const std::exception&) {
      own->joined = false;
    }
    joinAs(idWithoutLauncher(worldSize));
  }
  if (worldSize == 1 && !spawned && ranksOfLauncher() > 1 && leaveMark(kWrongLauncherMark)) {
    fprintf(stderr,
            "rankgauge: the launcher has started %lld processes, but MPI sees one rank in each. "
            "Start the program with the launcher of the MPI that it is linked with.\n",
            static_cast<long long>(ranksOfLauncher()));
  }
  suspectUnseenTeams();
  own->measuring = recorder::switchOn();
  if (own->measuring) {
    beginWatch(own->job);
    if (hasWatcher()) tellWatcherOfProcess();
    if (variable("RANKGAUGE_PROFILE") == "1") beginProfile();
  } else {
    fprintf(stderr, "rankgauge: rank %d has no memory to record in\n", rank);
  }
  warnOfOtherRelease();
  removeOwnProbe();
}

void readRecording() {
  if (!isRank() || !own->measuring) return;
  const Paused paused;
  attempt([] {
    if (own->isProfiled) own->tree = takeTree();
    confirmUnseenTeams();
    gpu::flushGpus(true);
    RunPart part = RunPart::ofRank(own->job.rank, own->job.size, rankFacts());
    part.addRecording(own->job.rank);
    own->part = part.snapshot();
  });
}

void leaveJob() {
  if (!isRank()) return;
  if (std::exchange(own->measuring, false)) recorder::switchOff();
  announceFinalizing();
  if (!std::exchange(own->joined, false)) return;
  own->handedOver = attempt([] {
    const FileGather folder(own->job);
    own->part.empty() ? folder.leave() : folder.leave(own->part, own->tree);
  });
}

void releaseWatcher() {
  endReadingJavaThreads();
  if (isRank()) endWatch(own->handedOver && FileGather(own->job).isDone());
}

}  // namespace rankgauge
