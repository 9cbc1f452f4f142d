#include "recorder/rank_record.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

namespace rankgauge {
namespace {

// Reading another thread's counters as they change can be off by a call; the limits absorb that.
int64_t nanosUpTo(Ticks ticks, int64_t most) {
  return std::clamp<int64_t>(state->clock.nanos(ticks), 0, most);
}

void splitTime(const RegionSums& sums, RankRecord& record) {
  const Progress& threads = sums.threads;
  const int64_t available = record.numCpus * record.elapsedTime;
  const int64_t inside = nanosUpTo(threads.all, available);
  record.mpiTime = nanosUpTo(threads.mpi, inside);
  record.pollingTime = nanosUpTo(threads.polling, record.mpiTime);
  const int64_t waiting = nanosUpTo(threads.ownWait + threads.teamWait, inside - record.mpiTime);
  record.ompSchedulingTime = nanosUpTo(threads.scheduling, waiting);
  record.ompLoadImbalanceTime = waiting - record.ompSchedulingTime;
  record.gpuRuntimeTime = nanosUpTo(threads.gpu, inside - record.mpiTime - waiting);
  record.usefulTime = inside - record.mpiTime - waiting - record.gpuRuntimeTime;
  record.fileTime = nanosUpTo(threads.files, record.usefulTime);
  record.mpiFileTime = nanosUpTo(threads.mpiFiles, record.mpiTime);
  record.ompOutsideParallelTime = available - inside;
  if (sums.mostVisitors > 0) {
    const Ticks mpiAlone = (threads.mpi - threads.teamMpi) / sums.mostVisitors;
    record.mpiWorkerIdleTime =
        nanosUpTo(mpiAlone * (sums.mostThreads - sums.mostVisitors), record.ompOutsideParallelTime);
  }
}

int64_t probeTime(const Progress& threads, int64_t most) {
  // So many untimed polls cost as much as one that is timed.
  constexpr int64_t kUntimedPolls = 4;
  int64_t intervals =
      threads.mpiCalls - threads.untimedPolls + threads.untimedPolls / kUntimedPolls;
  for (int id = 0; id < state->regionCount; ++id)
    intervals += state->regions[id]->sums.measurements;
  return nanosUpTo(threads.probe + intervals * state->clock.costOfInterval(), most);
}

}  // namespace

// Not getrusage, whose maximum includes the program that ran before exec.
int64_t peakResidentBytes(const char* statusPath) {
  const int file = open(statusPath, O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  constexpr char kLabel[] = "\nVmHWM:";
  int64_t kibibytes = 0;
  // The user's groups come first, and can fill pages. The pieces overlap, so one holds the line.
  for (off_t at = 0; kibibytes == 0; at += 1024) {
    char text[2048] = {};
    if (pread(file, text, sizeof text - 1, at) <= 0) break;
    const char* line = strstr(text, kLabel);
    if (line != nullptr && strchr(line + 1, '\n') != nullptr) {
      kibibytes = strtoll(line + sizeof kLabel - 1, nullptr, 10);
    }
  }
  close(file);
  return kibibytes * 1024;
}

void measureProcess() {
  static const int64_t cores = sysconf(_SC_NPROCESSORS_ONLN);
  state->process.numAvailableCpus = cores;
  state->process.peakMemory =
      std::max(state->process.peakMemory, peakResidentBytes("/proc/self/status"));
  state->memory.add(monotonicNanos(), state->process.peakMemory);
}

MemoryGrowth recorder::memoryGrowth() {
  RegionReading global{};
  readRegion(kGlobalRegion, global);
  MemoryGrowth growth{};
  const auto steps = static_cast<int64_t>(growth.size());
  for (int64_t step = 1; step < steps; ++step)
    growth[step - 1] = state->memory.bytesAt(
        state->memory.firstAt() + global.rank.elapsedTime * step / steps, global.rank.peakMemory);
  growth.back() = global.rank.peakMemory;
  return growth;
}

RankRecord toRecord(const RegionSums& sums, bool isGlobal) {
  const Progress& threads = sums.threads;
  RankRecord record = isGlobal ? state->process : RankRecord{};
  record.numCpus = sums.mostThreads;
  record.numOmpThreads = sums.widestTeam;
  record.numAvailableCpus = state->process.numAvailableCpus;
  record.numMeasurements = sums.measurements;
  record.bytesMoved = sums.bytesMoved;
  record.numMpiCalls = std::max<int64_t>(threads.mpiCalls, 0);
  record.numOmpParallels = std::max<int64_t>(threads.sections, 0);
  record.numOmpTasks = std::max<int64_t>(threads.tasks, 0);
  record.numGpuRuntimeCalls = std::max<int64_t>(threads.gpuCalls, 0);
  record.gpuProblem =
      static_cast<int64_t>(state->gpus.overflowed ? GpuProblem::kLostRecords : state->gpus.problem);
  record.numWatchedJvms = state->watchesCollector ? 1 : 0;
  record.numUnseenTeams = state->hasUnseenTeams && sums.widestTeam == 0 ? 1 : 0;
  if (!state->lacksCounters) {
    record.cycles = std::max<int64_t>(threads.cycles, 0);
    record.instructions = std::max<int64_t>(threads.instructions, 0);
  }
  record.elapsedTime = nanosUpTo(sums.elapsed, INT64_MAX);
  splitTime(sums, record);
  if (isGlobal) record.probeTime = probeTime(threads, record.usefulTime + record.mpiTime);
  record.gcTime = nanosUpTo(sums.collector, record.elapsedTime);
  // The collector's pauses keep every thread off its CPU too.
  record.descheduledTime =
      nanosUpTo(threads.descheduled - sums.collector * sums.mostThreads, record.usefulTime);
  record.preemptedTime = nanosUpTo(threads.preempted, record.descheduledTime);
  return record;
}

}  // namespace rankgauge
