#include "recorder/fold.h"

#include <algorithm>

namespace rankgauge {
namespace {

using std::max;
using std::min;

template <class T>
T sum(T a, T b) {
  return a + b;
}

double real(int64_t value) { return static_cast<double>(value); }

double waitingPerCpu(const Totals& t) {
  return (t.mpiTime + t.idleTime + t.mpiWorkerIdleTime) / real(t.numCpus);
}

}  // namespace

void addDevice(NodeRecord& node, const DeviceRecord& device) {
  for (int64_t i = 0; i < min(node.numDevices, kMaxDevices); ++i) {
    DeviceRecord& known = node.devices[i];
    if (known.idHigh == device.idHigh && known.idLow == device.idLow) {
      known.numRanks += device.numRanks;
      known.gpuUsefulTime += device.gpuUsefulTime;
      known.gpuCommunicationTime += device.gpuCommunicationTime;
      return;
    }
  }
  if (node.numDevices < kMaxDevices) node.devices[node.numDevices] = device;
  ++node.numDevices;
}

Totals seed(const RankRecord& rank, int64_t elapsed) {
  Totals t{};
  if (rank.numCpus == 0) return t;
  t.numMpiRanks = 1;
  t.numCpus = rank.numCpus;
  t.numOmpThreads = rank.numOmpThreads;
  t.numAvailableCpus = rank.numAvailableCpus;
  t.numStillOpen = rank.numStillOpen;
  t.numMeasurements = rank.numMeasurements;
  t.numMpiCalls = rank.numMpiCalls;
  t.numOmpParallels = rank.numOmpParallels;
  t.numOmpTasks = rank.numOmpTasks;
  t.numGpuRuntimeCalls = rank.numGpuRuntimeCalls;
  t.cycles = real(rank.cycles);
  t.instructions = real(rank.instructions);
  t.elapsedTime = elapsed;
  t.usefulTime = real(rank.usefulTime);
  t.mpiTime = real(rank.mpiTime);
  t.ompLoadImbalanceTime = real(rank.ompLoadImbalanceTime);
  t.ompSchedulingTime = real(rank.ompSchedulingTime);
  t.gpuRuntimeTime = real(rank.gpuRuntimeTime);
  t.gcTime = real(rank.gcTime);
  t.descheduledTime = real(rank.descheduledTime);
  t.numWatchedJvms = rank.numWatchedJvms;
  t.numUnseenTeams = rank.numUnseenTeams;
  t.bytesMoved = real(rank.bytesMoved);
  t.numUnseenGpuRanks = rank.gpuProblem != 0 ? 1 : 0;

  const double accounted = t.usefulTime + t.mpiTime + t.gpuRuntimeTime + t.ompLoadImbalanceTime +
                           t.ompSchedulingTime + real(rank.ompOutsideParallelTime);
  t.avgCpus = rank.elapsedTime > 0 ? accounted / real(rank.elapsedTime) : real(rank.numCpus);

  t.idleTime = real(elapsed - rank.elapsedTime);
  const double idleWorkers = t.idleTime * real(rank.numCpus - 1);
  t.mpiWorkerIdleTime = real(rank.mpiWorkerIdleTime) + idleWorkers;
  t.ompOutsideParallelTime = real(rank.ompOutsideParallelTime) + idleWorkers;

  t.minMpiNormdProc = waitingPerCpu(t);
  t.maxUsefulNormdProc = t.usefulTime / real(t.numCpus);
  return t;
}

void fold(const Totals& earlier, Totals& later) {
  // Absence is told by the rank count, never by a zero time, which is a real minimum.
  if (earlier.numMpiRanks == 0) return;
  if (later.numMpiRanks == 0) {
    later = earlier;
    return;
  }
#define RANKGAUGE_FOLD(type, name, how) later.name = how(earlier.name, later.name);
  RANKGAUGE_TOTALS_FIELDS(RANKGAUGE_FOLD)
#undef RANKGAUGE_FOLD
}

void fold(const NodeRecord& earlier, NodeRecord& later) {
  if (earlier.totals.numMpiRanks == 0) return;
  NodeRecord both = earlier;
  if (later.totals.numMpiRanks > 0) {
    fold(later.totals, both.totals);
    // Every rank of a node reports the same cores.
    both.totals.numAvailableCpus =
        max(earlier.totals.numAvailableCpus, later.totals.numAvailableCpus);
    for (int64_t i = 0; i < min(later.numDevices, kMaxDevices); ++i) {
      addDevice(both, later.devices[i]);
    }
    both.numDevices = max(both.numDevices, later.numDevices);
  }
  later = both;
}

Totals closeNode(const NodeRecord& node) {
  Totals t = node.totals;
  if (t.numMpiRanks == 0) return Totals{};
  t.numNodes = 1;
  t.numOversubscribedNodes = t.numAvailableCpus > 0 && t.numCpus > t.numAvailableCpus ? 1 : 0;
  t.minMpiNormdNode = waitingPerCpu(t);
  t.maxUsefulNormdNode = t.usefulTime / real(t.numCpus);
  t.numGpus = min(node.numDevices, kMaxDevices);
  for (int64_t i = 0; i < t.numGpus; ++i) {
    // The ranks that share a device may have overlapped on it, so their sum is an upper bound.
    const DeviceRecord& device = node.devices[i];
    const int64_t kernels = min(device.gpuUsefulTime, t.elapsedTime);
    const int64_t copies = min(device.gpuCommunicationTime, t.elapsedTime - kernels);
    t.numSharedGpus += device.numRanks > 1 ? 1 : 0;
    t.gpuUsefulTime += real(kernels);
    t.gpuCommunicationTime += real(copies);
    t.gpuInactiveTime += real(t.elapsedTime - kernels - copies);
    t.maxGpuUsefulTime = max(t.maxGpuUsefulTime, kernels);
    t.maxGpuActiveTime = max(t.maxGpuActiveTime, kernels + copies);
  }
  return t;
}

Totals foldRanks(const RankRecord* ranks, const int64_t* nodes, int64_t count, const UseInRow* uses,
                 int64_t useCount) {
  int64_t elapsed = 0;
  for (int64_t i = 0; i < count; ++i) elapsed = max(elapsed, ranks[i].elapsedTime);
  Totals all{};
  for (int64_t first = 0, i = 0, use = 0; first < count; first = i) {
    NodeRecord node{};
    for (; i < count && nodes[i] == nodes[first]; ++i) {
      NodeRecord rank{};
      rank.totals = seed(ranks[i], elapsed);
      for (; use < useCount && uses[use].row == i; ++use) addDevice(rank, uses[use].device);
      fold(rank, node);
    }
    fold(closeNode(node), all);
  }
  return all;
}

}  // namespace rankgauge
