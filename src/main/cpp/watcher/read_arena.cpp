// Reads a rank with the recorder's own code, from a copy of its arena at the same addresses. The
// rank may be changing it, or may have written all over it as it crashed. So a child process does
// the reading, and its failure costs one reading of one rank.
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <new>

#include "base/files.h"
#include "recorder/calls.h"
#include "recorder/gpu_calls.h"
#include "recorder/rank_record.h"
#include "recorder/regions.h"
#include "watcher/rank.h"

namespace rankgauge::watcher {
namespace {

constexpr rlim_t kMaxCpuSeconds = 5;

bool copyArena(const Rank& rank) {
  void* wanted = reinterpret_cast<void*>(rank.arenaAddress);
  Arena arena{};
  if (pread(rank.arena, &arena, sizeof arena, offsetof(State, arena)) < 0) return false;
  const size_t size = std::min(arena.size(), Arena::kLargest);
  if (mmap(wanted, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1,
           0) != wanted) {
    return false;
  }
  state = static_cast<State*>(wanted);
  if (pread(rank.arena, state, std::min(arena.used(), size), 0) < 0) return false;
  state->arena = arena;
  new (&state->lock) Lock{};
  return true;
}

Ticks lastMomentOf(const Rank& rank) { return rank.end.value_or(Moment::now()).on(state->clock); }

// Takes back what a held rank has counted since its last step, and returns the time of that step.
Ticks returnToLastStep(const Rank& rank) {
  const Ticks latest = rank.progress.afterLastStep().on(state->clock);
  Ticks step = rank.progress.beforeLastStep().on(state->clock);
  for (Thread* thread = state->threads; thread != nullptr; thread = thread->next) {
    // Every transition from dueAt on moves it, so it is a little past the last one.
    const Ticks entered = thread->enteredAt.get();
    step = std::max(step, entered != 0 ? entered : thread->dueAt.get());
    for (const ThreadView& earlier : rank.progress.threadsAfterLastStep()) {
      if (earlier.address != thread) continue;
      const Ticks polled = thread->mpiTicks.get() - earlier.counters().mpiTicks.get();
      if (CallCounters* row = thread->recent[thread->pending.function].counters)
        row->ticks.add(-polled);
      thread->mpiTicks.add(-polled);
      thread->pollingTicks.set(earlier.counters().pollingTicks.get());
    }
  }
  step = std::min(step, latest);
  if (state->samples != nullptr) state->samples->dropAfter(step);
  return step;
}

// A rank that computes without end may go on entering regions.
void limitRegionsToGlobal() {
  for (int id = 0; id < state->regionCount; ++id) {
    Ticks& elapsed = state->regions[id]->sums.elapsed;
    elapsed = std::min(elapsed, state->regions[kGlobalRegion]->sums.elapsed);
  }
}

// A call that is under way, on whichever thread, tells more than the main thread's last one.
const Thread& threadOfLastCall() {
  const Thread* chosen = state->global.thread;
  for (const Thread* thread = state->threads; thread != nullptr; thread = thread->next) {
    const bool aborts = std::string_view(state->functions[thread->function.get()]) == "MPI_Abort";
    if (thread->enteredAt.get() != 0 && (aborts || chosen->enteredAt.get() == 0)) chosen = thread;
  }
  return *chosen;
}

RunPart readCopy(const Rank& rank, bool beforeHeld) {
  const Ticks now = beforeHeld ? returnToLastStep(rank) : lastMomentOf(rank);
  const Thread& last = threadOfLastCall();
  RunPart part;
  RankState& own = part.job.ranks[rank.number];
  own.lastCall = last.function.get() == 0 ? "MPI_Init" : state->functions[last.function.get()];
  own.inLastCall = last.enteredAt.get() != 0;
  for (Thread* thread = state->threads; thread != nullptr; thread = thread->next) {
    endGpuCallAt(*thread, now);
  }
  if (state->samples != nullptr && state->global.timed) state->samples->extend(now);
  endAllTiming(now);
  if (beforeHeld) limitRegionsToGlobal();
  for (Thread* thread = state->threads; thread != nullptr; thread = thread->next) {
    const Ticks entered = thread->enteredAt.get();
    if (entered != 0) endCallAt(*thread, std::max(now, entered), 0, 0);
  }
  state->process.peakMemory = std::max(state->process.peakMemory, rank.peakMemory);
  part.addRecording(rank.number);
  return part;
}

[[noreturn]] void readInChild(const Rank& rank, bool beforeHeld, int result) {
  const rlimit noCore{0, 0};
  const rlimit shortly{kMaxCpuSeconds, kMaxCpuSeconds};
  setrlimit(RLIMIT_CORE, &noCore);
  setrlimit(RLIMIT_CPU, &shortly);
  if (!copyArena(rank)) _exit(1);
  FILE* stream = fdopen(result, "w");
  readCopy(rank, beforeHeld).writeSnapshot(stream);
  _exit(fflush(stream) == 0 && ferror(stream) == 0 ? 0 : 1);
}

// Empty if it fails.
std::string readingOf(const Rank& rank, bool beforeHeld) {
  int ends[2];
  if (pipe(ends) != 0) return "";
  const pid_t child = fork();
  if (child == 0) readInChild(rank, beforeHeld, ends[1]);
  close(ends[1]);
  std::string all;
  char part[1U << 16U];
  for (ssize_t size = 0; (size = read(ends[0], part, sizeof part)) > 0;) all.append(part, size);
  close(ends[0]);
  int status = 1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0 ? all : "";
}

void notePeakMemory(Rank& rank) {
  if (rank.end || !seesOwnProcesses()) return;
  const std::string status = "/proc/" + std::to_string(rank.pid) + "/status";
  rank.peakMemory = std::max(rank.peakMemory, peakResidentBytes(status.c_str()));
}

}  // namespace

void readArena(Rank& rank) {
  notePeakMemory(rank);
  if (rank.readingIsFinal) return;
  std::string reading = readingOf(rank, false);
  if (reading.empty()) return;
  rank.reading = std::move(reading);
  rank.readingBeforeHeld = rank.place.activity.empty() ? "" : readingOf(rank, true);
  rank.readingIsFinal = rank.end.has_value();
}

}  // namespace rankgauge::watcher
