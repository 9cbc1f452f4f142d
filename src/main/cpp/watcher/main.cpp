// The watcher: one process per node and job, which tells where the ranks are, and saves the
// measurements if the job dies. It holds
// the arenas of the node's ranks, and writes a snapshot periodically and when ranks die. A launcher
// may kill ranks without warning, so no thread or signal handler in a rank could do this. It exits
// after the last rank.
#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "base/files.h"
#include "base/signals.h"
#include "run/watcher_protocol.h"
#include "watcher/exit_status.h"
#include "watcher/node_clock.h"
#include "watcher/node_places.h"
#include "watcher/rank_stacks.h"
#include "watcher/snapshot.h"

namespace rankgauge::watcher {
namespace {

constexpr int64_t kMilli = 1000000;
constexpr int64_t kSecond = 1000 * kMilli;
constexpr int kReapingMillis = 200;

// Of the whole node, and of any cgroup on it.
std::string killsForMemory() { return lineOf("/proc/vmstat", "oom_kill "); }

class Watcher {
 public:
  Watcher(const char* folder, const char* jobId, int64_t interval, bool alignsClocks, int listener,
          int signals)
      : folder_(folder),
        interval_(interval),
        listener_(listener),
        signals_(signals),
        file_(folder),
        clock_(alignsClocks) {
    job_.id = jobId;
  }

  void run() {
    do {
      awaitEvents();
      if (written_) return file_.remove();
      clock_.update(ranks_);
      const bool takesSnapshot = monotonicNanos() >= due_ || alive_ == 0;
      if (takesSnapshot || monotonicNanos() >= places_.dueAt())
        places_.look(job_, ranks_, file_.path());
      if (takesSnapshot) snapshot();
    } while (alive_ > 0);
  }

 private:
  void awaitEvents() {
    std::vector<pollfd> events{{listener_, POLLIN, 0}, {signals_, POLLIN, 0}};
    for (const Rank& rank : ranks_) events.push_back({rank.connection, POLLIN, 0});
    int64_t nanos = std::max<int64_t>(std::min(due_, places_.dueAt()) - monotonicNanos(), 0);
    if (clock_.isWaiting()) nanos = std::min(nanos, (monotonicNanos() - begun_) / 8);
    const int64_t millis = nanos / kMilli + 1;
    poll(events.data(), events.size(), static_cast<int>(millis));
    const Moment now = Moment::now();
    for (size_t i = 0; i + 2 < events.size(); ++i) {
      if (events[i + 2].revents != 0) readMessage(ranks_[i], now);
    }
    if (events[0].revents != 0) acceptRank();
    if (events[1].revents != 0) noteSignal(now);
  }

  void acceptRank() {
    Rank rank;
    rank.connection = accept(listener_, nullptr, nullptr);
    // With no descriptor left, the queue would never empty.
    if (rank.connection < 0) close(std::exchange(listener_, -1));
    const ucred peer = peerOf(rank.connection);
    if (peer.uid != geteuid()) {
      close(rank.connection);
      return;
    }
    rank.process = openProcess(peer.pid);
    rank.pid = peer.pid;
    ranks_.push_back(rank);
    ++alive_;
  }

  void readMessage(Rank& rank, const Moment& now) {
    Envelope envelope;
    int descriptor = -1;
    if (!envelope.receive(rank.connection, descriptor)) return noteEnd(rank, now);
    const Message& message = envelope.message;
    if (message.kind == Message::kHello) {
      rank.number = message.value;
      rank.arena = descriptor;
      rank.arenaAddress = message.arenaAddress;
      job_.worldSize = message.worldSize;
      job_.spawned = message.spawned != 0;
      if (job_.program.empty() || rank.number == 0) job_.program = envelope.text;
      file_.noteRank(job_, rank.number);
      rank.progress.look({rank.arena, rank.arenaAddress}, now);
      clock_.add(rank, {folder_, job_.id, rank.number, message.worldSize, job_.spawned});
    }
    if (message.kind == Message::kFacts) rank.facts = factsFromLines(envelope.text);
    if (message.kind == Message::kProcess) {
      std::string_view packed = envelope.text;
      rank.watched = take<WatchedProcess>(packed);
      rank.memory = descriptor;
    }
    if (message.kind == Message::kSample) beginSampling(rank, envelope.text);
    if (message.kind == Message::kStacks) endSampling(rank);
    if (message.kind == Message::kFinalizing) rank.finalizing = true;
    if (message.kind == Message::kWritten) written_ = true;
    if (message.kind == Message::kFinalized) {
      rank.state.finalized = true;
      // The last rank waits for this process to end, so that no launcher kills it too early.
      if (alive_ == 1) rank.connection = -1;
      noteEnd(rank, now);
    }
    if (message.kind == Message::kExiting) {
      rank.state.exitCode = message.value;
      rank.state.endedAt = now.wallNanos;
    }
  }

  // The first death triggers a snapshot at once: it is the likely cause of the others, and the
  // batch system may kill this process next.
  void noteEnd(Rank& rank, const Moment& now) {
    close(std::exchange(rank.connection, -1));
    rank.end = now;
    if (rank.sampler != nullptr) rank.sampler->stop();
    rank.state.lackedMemory =
        !rank.state.finalized && !anyEnded_ && killsForMemory() != killsForMemory_;
    // The launcher may kill the others while this one is still on its way out.
    rank.state.endedAt = rank.state.endedAt.value_or(now.wallNanos);
    --alive_;
    if (rank.number >= 0 && !rank.state.finalized && !std::exchange(anyEnded_, true)) due_ = 0;
  }

  // A launcher may take a second to reap a rank, so every snapshot asks again.
  static void readExitStatus(Rank& rank, int64_t deadline) {
    if (!rank.end || rank.state.finalized || rank.state.exitCode || rank.state.signal) return;
    const int64_t waitMillis = std::max<int64_t>(deadline - monotonicNanos(), 0) / kMilli;
    const std::optional<int> status = exitStatusOf(rank.process, static_cast<int>(waitMillis));
    if (status && WIFSIGNALED(*status)) rank.state.signal = WTERMSIG(*status);
    if (status && WIFEXITED(*status)) rank.state.exitCode = WEXITSTATUS(*status);
  }

  void noteSignal(const Moment& now) {
    signalfd_siginfo info{};
    if (read(signals_, &info, sizeof info) > 0 && !job_.signal) {
      job_.signal = info.ssi_signo;
      job_.signalledAt = now.wallNanos;
    }
    due_ = 0;
  }

  // By default the interval is a tenth of the run so far, at most a minute, and long enough to use
  // at most 1% of a core.
  void snapshot() {
    // Before any waiting, since this time orders the folder's jobs.
    job_.stamp();
    // A rank takes a while to end after it was killed, so this is the count of the snapshot before.
    killsForMemory_ = std::exchange(latestKillsForMemory_, killsForMemory());
    const int64_t deadline = monotonicNanos() + (alive_ == 0 ? kReapingMillis * kMilli : 0);
    for (Rank& rank : ranks_) readExitStatus(rank, deadline);
    const int64_t start = monotonicNanos();
    for (Rank& rank : ranks_) {
      if (rank.number < 0) continue;
      readArena(rank);
      readTree(rank);
    }
    file_.write(job_, ranks_);
    const int64_t now = monotonicNanos();
    const int64_t pause = std::max({kSecond, (now - begun_) / 10, 100 * (now - start)});
    due_ = now + (interval_ > 0 ? interval_ : std::min(pause, 60 * kSecond));
    // By then the launcher has most likely waited for the first rank that died.
    if (anyEnded_ && !std::exchange(askedAgain_, true)) due_ = now + kReapingMillis * kMilli;
  }

  JobHeader job_;
  std::string folder_;
  int64_t interval_;
  int listener_;
  int signals_;
  int64_t begun_ = monotonicNanos();
  int64_t due_ = begun_ + kSecond / 2;
  std::vector<Rank> ranks_;
  int alive_ = 0;
  std::string killsForMemory_ = killsForMemory();
  std::string latestKillsForMemory_ = killsForMemory_;
  bool anyEnded_ = false;
  bool askedAgain_ = false;
  bool written_ = false;
  SnapshotFile file_;
  PlacesFile places_;
  NodeClock clock_;
};

// The launcher waits for whoever holds a rank's pipes.
void closeInheritedFiles() {
  const int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  DIR* files = opendir("/proc/self/fd");
  if (files == nullptr) return;
  while (const dirent* entry = readdir(files)) {
    const auto file = static_cast<int>(strtol(entry->d_name, nullptr, 10));
    if (file > STDERR_FILENO && file != dirfd(files)) close(file);
  }
  closedir(files);
}

// Leaves the rank's process group, which launchers kill, and its CPU binding.
void leaveRank() {
  setsid();
  closeInheritedFiles();
  cpu_set_t anyCpu;
  memset(&anyCpu, 0xFF, sizeof anyCpu);
  sched_setaffinity(0, sizeof anyCpu, &anyCpu);
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

// A batch system signals every process of a job. Those signals that ask it to end are noted.
int catchSignals() {
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_SETMASK, &signals, nullptr);
  // The rank may have left it ignored, and then no child could be awaited.
  signal(SIGCHLD, SIG_DFL);
  signals = signalSet({SIGHUP, SIGINT, SIGTERM});
  return signalfd(-1, &signals, 0);
}

}  // namespace
}  // namespace rankgauge::watcher

int main(int count, char** arguments) {
  using namespace rankgauge::watcher;
  if (count != kArgumentCount) return 2;
  leaveRank();
  const int64_t seconds = std::clamp<int64_t>(strtol(arguments[kSeconds], nullptr, 10), 0, 86400);
  const int signals = catchSignals();
  rankgauge::surviveTruncatedFiles();
  Watcher(arguments[kFolder], arguments[kJob], seconds * kSecond,
          arguments[kAlignsClocks][0] == '1', STDIN_FILENO, signals)
      .run();
  return 0;
}
