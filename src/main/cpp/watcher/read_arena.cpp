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

Ticks lastMomentOf(const Rank& rank) {
  if (!rank.end) return state->clock.now();
  return state->clock.usesCounter() ? rank.end->counter : rank.end->monotonicNanos;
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

RunPart readCopy(const Rank& rank) {
  const Ticks now = lastMomentOf(rank);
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
  for (Thread* thread = state->threads; thread != nullptr; thread = thread->next) {
    const Ticks entered = thread->enteredAt.get();
    if (entered != 0) endCallAt(*thread, std::max(now, entered), 0, 0);
  }
  state->process.peakMemory = std::max(state->process.peakMemory, rank.peakMemory);
  part.addRecording(rank.number);
  return part;
}

[[noreturn]] void readInChild(const Rank& rank, int result) {
  const rlimit noCore{0, 0};
  const rlimit shortly{kMaxCpuSeconds, kMaxCpuSeconds};
  setrlimit(RLIMIT_CORE, &noCore);
  setrlimit(RLIMIT_CPU, &shortly);
  if (!copyArena(rank)) _exit(1);
  FILE* stream = fdopen(result, "w");
  readCopy(rank).writeSnapshot(stream);
  _exit(fflush(stream) == 0 && ferror(stream) == 0 ? 0 : 1);
}

void notePeakMemory(Rank& rank) {
  if (rank.end || !seesOwnProcesses()) return;
  const std::string status = "/proc/" + std::to_string(rank.pid) + "/status";
  rank.peakMemory = std::max(rank.peakMemory, peakResidentBytes(status.c_str()));
}

}  // namespace

bool seesOwnProcesses() {
  static const bool sees = lineOf("/proc/self/status", "Pid:") == std::to_string(getpid());
  return sees;
}

void readArena(Rank& rank) {
  notePeakMemory(rank);
  int ends[2];
  if (rank.readingIsFinal || pipe(ends) != 0) return;
  const pid_t child = fork();
  if (child == 0) readInChild(rank, ends[1]);
  close(ends[1]);
  std::string all;
  char part[1U << 16U];
  for (ssize_t size = 0; (size = read(ends[0], part, sizeof part)) > 0;) all.append(part, size);
  close(ends[0]);
  int status = 1;
  if (child < 0 || waitpid(child, &status, 0) != child || status != 0) return;
  rank.reading = std::move(all);
  rank.readingIsFinal = rank.end.has_value();
}

}  // namespace rankgauge::watcher
