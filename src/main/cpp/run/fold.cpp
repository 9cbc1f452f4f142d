#include "run/fold.h"

#include <algorithm>
#include <map>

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

Totals totalsOf(const RankRecord& rank, int64_t elapsed) {
  Totals t{};
#define OF_RANK(...)
#define OF_BOTH(key, zero, type, ...) t.key = static_cast<Totals::type>(rank.key);
#define OF_TOTALS(...)
#include "recorder/quantities.inc"
  t.numMpiRanks = 1;
  t.elapsedTime = elapsed;
  t.numUnseenGpuRanks = rank.gpuProblem != 0 ? 1 : 0;

  const double accounted = t.usefulTime + t.mpiTime + t.gpuRuntimeTime + t.ompLoadImbalanceTime +
                           t.ompSchedulingTime + t.ompOutsideParallelTime;
  t.avgCpus = rank.elapsedTime > 0 ? accounted / real(rank.elapsedTime) : real(rank.numCpus);

  t.idleTime = real(elapsed - rank.elapsedTime);
  const double idleWorkers = t.idleTime * real(rank.numCpus - 1);
  t.mpiWorkerIdleTime += idleWorkers;
  t.ompOutsideParallelTime += idleWorkers;

  t.minMpiNormdProc = waitingPerCpu(t);
  t.maxUsefulNormdProc = t.usefulTime / real(t.numCpus);
  return t;
}

// The ranks that share a device may have overlapped on it, so their sum is capped.
void addDevice(Totals& node, const std::vector<DeviceRecord>& uses) {
  int64_t kernels = 0;
  int64_t copies = 0;
  for (const DeviceRecord& use : uses) {
    kernels += min(use.gpuUsefulTime, node.elapsedTime - kernels);
    copies += min(use.gpuCommunicationTime, node.elapsedTime - copies);
  }
  copies = min(copies, node.elapsedTime - kernels);
  ++node.numGpus;
  node.numSharedGpus += uses.size() > 1 ? 1 : 0;
  node.gpuUsefulTime += real(kernels);
  node.gpuCommunicationTime += real(copies);
  node.gpuInactiveTime += real(node.elapsedTime - kernels - copies);
  node.maxGpuUsefulTime = max(node.maxGpuUsefulTime, kernels);
  node.maxGpuActiveTime = max(node.maxGpuActiveTime, kernels + copies);
}

}  // namespace

Totals foldNode(const std::vector<RankRow>& ranks, int64_t elapsed) {
  Totals node{};
  int64_t cores = 0;
  std::map<std::pair<int64_t, int64_t>, std::vector<DeviceRecord>> usesOfDevice;
  for (const auto& [record, devices] : ranks) {
    if (record.numCpus == 0) continue;
    fold(totalsOf(record, elapsed), node);
    cores = max(cores, record.numAvailableCpus);
    for (const DeviceRecord& use : devices)
      usesOfDevice[{use.uuidHigh, use.uuidLow}].push_back(use);
  }
  if (node.numMpiRanks == 0) return node;
  node.numNodes = 1;
  node.numAvailableCpus = cores;
  node.numOversubscribedNodes = cores > 0 && node.numCpus > cores ? 1 : 0;
  node.minMpiNormdNode = waitingPerCpu(node);
  node.maxUsefulNormdNode = node.usefulTime / real(node.numCpus);
  for (const auto& [uuid, uses] : usesOfDevice) addDevice(node, uses);
  return node;
}

void fold(const Totals& earlier, Totals& later) {
  // Absence is told by the rank count, never by a zero time, which is a real minimum.
  if (earlier.numMpiRanks == 0) return;
  if (later.numMpiRanks == 0) {
    later = earlier;
    return;
  }
#define OF_RANK(...)
#define OF_BOTH(key, zero, type, how, ...) later.key = how(earlier.key, later.key);
#define OF_TOTALS OF_BOTH
#include "recorder/quantities.inc"
}

}  // namespace rankgauge
