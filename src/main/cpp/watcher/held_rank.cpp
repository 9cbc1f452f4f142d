#include "watcher/held_rank.h"

#include <set>

namespace rankgauge::watcher {
namespace {

// The kernel's names of threads are cut to this.
constexpr size_t kNameLength = 15;
// A JVM's own threads wake now and then.
constexpr int64_t kTimeOverIdleCpu = 50;

bool seesThreadsOf(const Rank& rank) { return seesOwnProcesses() && rank.watched.id == rank.pid; }

class HeldRank {
 public:
  HeldRank(Rank& rank, CodeMap& code)
      : rank_(rank),
        place_(rank.place),
        arena_(rank.arena, rank.arenaAddress),
        stacks_(rank.watched, rank.pid, rank.memory, code),
        java_(javaThreadsOf(arena_, rank.watched, rank.progress.steps())) {}

  void describe(TableCopy& table, bool withStack) {
    place_.calls.clear();
    for (const ThreadView& thread : rank_.progress.threads()) {
      if (thread.isMain) mainId_ = thread.identity.id;
      if (thread.identity.id != 0) addCall(thread, table);
    }
    place_.hasFreeThreads = false;
    if (place_.calls.empty() && rank_.finalizing) {
      place_.activity = status::kFinalizing;
      for (const ThreadView& thread : rank_.progress.threads()) {
        if (thread.isMain) place_.site = siteOf(thread);
      }
    } else if (rank_.progress.heldWhileRunnable() < status::kHeldNanos && isStopped(rank_)) {
      place_.activity = status::kStopped;
      place_.calls.clear();
    } else if (place_.calls.empty()) {
      describeOutside(otherThreads(), withStack);
    } else {
      if (table.isConcurrent()) findFreeThread(withStack);
      place_.activity = status::kInMpi;
    }
  }

 private:
  bool isJvm() const { return rank_.watched.java != nullptr; }

  void addCall(const ThreadView& thread, TableCopy& table) {
    const bool isBlocked = rank_.progress.isBlocked(thread);
    if (!isBlocked && !rank_.progress.isPolling(thread)) return;
    const PendingCall& pending = thread.pending();
    const bool isCounted = isBlocked && thread.counters().enteredAt.get() != 0;
    status::HeldCall& call = place_.calls.emplace_back();
    call.function =
        arena_.functionName(isCounted ? thread.counters().function.get() : pending.function);
    call.site = siteOf(thread);
    call.polls = !isBlocked;
    if (call.polls || (pending.isInside && !pending.isPoll))
      table.fillOperations(pending, ProcessMemory(rank_.memory), call);
    callers_.insert(thread.identity.id);
  }

  // The kernel knows a Java thread by its name, and the main one by that of the program.
  std::string siteOf(const ThreadView& thread) {
    if (!isJvm()) return stacks_.siteOfCall(thread);
    const std::string name = KernelThread(rank_.pid, thread.identity.id).name();
    const JavaThread* best = nullptr;
    int bestFit = 0;
    for (const JavaThread& java : java_) {
      const int fit = (java.state == JavaThreads::kInMpi ? 2 : 0) +
                      (java.name.substr(0, kNameLength) == name ? 2
                       : java.name == "main"                    ? 1
                                                                : 0);
      if (fit > bestFit && !java.stack.site.empty()) {
        best = &java;
        bestFit = fit;
      }
    }
    return best == nullptr ? "" : best->stack.site;
  }

  // Those of the program that are in no call.
  std::vector<KernelThread> otherThreads() const {
    if (!seesThreadsOf(rank_)) return {};
    std::set<int64_t> left(rank_.watched.helperThreads.begin(), rank_.watched.helperThreads.end());
    for (const ThreadView& thread : rank_.progress.threads()) left.erase(thread.identity.id);
    left.insert(callers_.begin(), callers_.end());
    std::vector<KernelThread> others;
    for (const KernelThread& thread : KernelThread::allOf(rank_.pid)) {
      if (left.count(thread.id) == 0) others.push_back(thread);
    }
    return others;
  }

  static bool isWaiting(const KernelThread& thread) {
    const std::optional<SystemCall> call = thread.systemCall();
    return call && thread.waitsForOwnThreads(*call);
  }

  // Threads that wake each other may all be asleep when asked, so none must have run since the
  // description before.
  void findFreeThread(bool withStack) {
    const std::vector<KernelThread> others = otherThreads();
    std::map<int64_t, int64_t> cpuNanos;
    int64_t used = 0;
    bool allWait = seesThreadsOf(rank_) && (others.empty() || !others[0].handlesOwnEvents());
    for (const KernelThread& thread : others) {
      allWait = allWait && (isJvm() ? thread.state() == 'S' : isWaiting(thread));
      cpuNanos[thread.id] = thread.cpuNanos();
      used += cpuNanos[thread.id] - rank_.cpuNanosOfThreads[thread.id];
    }
    rank_.cpuNanosOfThreads = std::move(cpuNanos);
    const auto isFree = [](const JavaThread& thread) {
      return thread.state != JavaThreads::kInMpi && thread.state != JavaThreads::kWaiting;
    };
    const auto inMpi = std::count_if(java_.begin(), java_.end(), [](const JavaThread& thread) {
      return thread.state == JavaThreads::kInMpi;
    });
    const bool javaWaits = static_cast<size_t>(inMpi) == callers_.size() &&
                           std::none_of(java_.begin(), java_.end(), isFree);
    const int64_t allowed = isJvm() ? (monotonicNanos() - rank_.describedAt) / kTimeOverIdleCpu : 0;
    place_.hasFreeThreads = !allWait || used > allowed || (isJvm() && !javaWaits);
    if (place_.hasFreeThreads) describeOutside(others, withStack);
  }

  // The main thread, unless it only waits for another.
  void describeOutside(const std::vector<KernelThread>& threads, bool withStack) {
    place_.activity = status::kComputing;
    if (isJvm()) return describeJava();
    const KernelThread* best = nullptr;
    int bestFit = 0;
    for (const KernelThread& thread : threads) {
      const int fit = (thread.id == mainId_    ? 3
                       : thread.state() == 'R' ? 2
                                               : 1) +
                      (isWaiting(thread) ? 0 : 3);
      if (fit > bestFit) {
        best = &thread;
        bestFit = fit;
      }
    }
    if (best == nullptr) return;
    describeActivity(*best);
    place_.thread = best->id == mainId_ ? "" : std::to_string(best->id);
    if (withStack) setStack(stacks_.of(*best, best->id == mainId_));
  }

  void describeJava() {
    const JavaThread* best = nullptr;
    int bestFit = 0;
    for (const JavaThread& java : java_) {
      const int fit = (java.name == "main"                    ? 3
                       : java.state == JavaThreads::kRunnable ? 2
                                                              : 1) +
                      (java.state == JavaThreads::kWaiting ? 0 : 3);
      if (fit > bestFit && java.state != JavaThreads::kInMpi) {
        best = &java;
        bestFit = fit;
      }
    }
    if (best == nullptr) return;
    const bool isMain = best->name == "main";
    place_.thread = isMain ? "" : best->name;
    setStack(best->stack);
    if (best->state != JavaThreads::kRunnable) place_.activity = status::kSleeping;
    for (const KernelThread& thread : otherThreads()) {
      const bool isIt =
          isMain ? thread.id == mainId_ : thread.name() == best->name.substr(0, kNameLength);
      if (isIt && best->state == JavaThreads::kRunnable) describeActivity(thread);
    }
  }

  void describeActivity(const KernelThread& thread) {
    const std::optional<SystemCall> call = thread.systemCall();
    const char state = thread.state();
    place_.file = call ? thread.fileOf(*call) : "";
    place_.activity = !place_.file.empty() || state == 'D' ? status::kInFile
                      : state == 'S'                       ? status::kSleeping
                      : state == 'R'                       ? status::kComputing
                                                           : status::kStopped;
  }

  void setStack(Stack stack) {
    if (stack.frames.empty()) return;
    place_.site = std::move(stack.site);
    place_.stack = std::move(stack.frames);
  }

  Rank& rank_;
  status::Place& place_;
  ArenaView arena_;
  ThreadStacks stacks_;
  std::vector<JavaThread> java_;
  std::set<int64_t> callers_;
  int64_t mainId_ = 0;
};

}  // namespace

// The freezer of cgroup v1 shows as D, and so does a thread within MPI that waits for a page.
bool isStopped(const Rank& rank) {
  if (!seesOwnProcesses()) return false;
  int64_t id = rank.pid;
  bool isInCall = false;
  for (const ThreadView& thread : rank.progress.threads()) {
    if (!thread.pending().isInside) continue;
    isInCall = true;
    if (seesThreadsOf(rank)) id = thread.identity.id;
  }
  const char state = KernelThread(rank.pid, id).state();
  return state == 'T' || state == 't' || (state == 'D' && isInCall);
}

void describeHeld(Rank& rank, TableCopy& table, CodeMap& code, bool withStack) {
  HeldRank(rank, code).describe(table, withStack);
}

}  // namespace rankgauge::watcher
