#include "launcher/deadlock_watch.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <set>
#include <thread>

#include "base/errors.h"
#include "base/signals.h"
#include "launcher/messages.h"
#include "launcher/process_tree.h"
#include "recorder/clock.h"
#include "status/verdict.h"

namespace rankgauge::launcher {
namespace {

// Reading a large job takes at most 2% of a core.
constexpr int64_t kPauseOverCost = 50;

}  // namespace

DeadlockWatch::DeadlockWatch(std::string folder, std::string launchId, bool stopsJob)
    : folder_(std::move(folder)), launchId_(std::move(launchId)), stopsJob_(stopsJob) {}

void DeadlockWatch::start(pid_t job) {
  void* shared = mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return;
  isStopping_ = new (shared) std::atomic<bool>(false);
  // They stay blocked in the child: they are meant for the job.
  const BlockedSignals blocked;
  const pid_t launcher = getpid();
  process_ = fork();
  if (process_ != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != launcher) _exit(0);
  watch(job);
}

void DeadlockWatch::watch(pid_t job) {
  std::set<std::string> told;
  for (int64_t cost = 0;;) {
    std::this_thread::sleep_for(
        std::chrono::nanoseconds(std::max(status::kSecond / 2, kPauseOverCost * cost)));
    const int64_t start = nanosOf(CLOCK_PROCESS_CPUTIME_ID);
    for (const auto& entry : status::JobPlaces::filesIn(folder_, launchId_)) {
      errorOf([&] {
        if (told.count(entry.first) > 0) return;
        const status::JobPlaces places(entry.second, nanosOf(CLOCK_REALTIME));
        if (!status::isDeadlocked(places)) return;
        const status::Verdict verdict = status::judge(places);
        told.insert(entry.first);
        tell("deadlock: " + verdict.message);
        tell(verdict.nextStep);
        tell(stopsJob_
                 ? "ending the job, as --stop-on-deadlock asks"
                 : "the job is left alone; for all of its ranks, see rankgauge status " + folder_);
        if (!stopsJob_) return;
        *isStopping_ = true;
        endProcessTree(job);
        _exit(0);
      });
    }
    cost = nanosOf(CLOCK_PROCESS_CPUTIME_ID) - start;
  }
}

bool DeadlockWatch::finish() {
  if (process_ <= 0) return false;
  if (!*isStopping_) kill(process_, SIGKILL);
  while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
  }
  return *isStopping_;
}

}  // namespace rankgauge::launcher
