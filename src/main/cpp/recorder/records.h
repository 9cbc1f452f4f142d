// The records that ranks measure and fold. Each field has the name of its JSON key. The Java
// records of the same names state the same layouts, and a test compares the two.
#pragma once

#include <cstdint>

namespace rankgauge {

// Part of the recorder's interface: fields are only ever appended.
#define RANKGAUGE_RANK_FIELDS(X)     \
  X(int64_t, numCpus)                \
  X(int64_t, numOmpThreads)          \
  X(int64_t, numAvailableCpus)       \
  X(int64_t, numStillOpen)           \
  X(int64_t, numMeasurements)        \
  X(int64_t, numMpiCalls)            \
  X(int64_t, numOmpParallels)        \
  X(int64_t, numOmpTasks)            \
  X(int64_t, numGpuRuntimeCalls)     \
  X(int64_t, cycles)                 \
  X(int64_t, instructions)           \
  X(int64_t, elapsedTime)            \
  X(int64_t, usefulTime)             \
  X(int64_t, mpiTime)                \
  X(int64_t, mpiWorkerIdleTime)      \
  X(int64_t, ompLoadImbalanceTime)   \
  X(int64_t, ompSchedulingTime)      \
  X(int64_t, ompOutsideParallelTime) \
  X(int64_t, gpuRuntimeTime)         \
  X(int64_t, gcTime)                 \
  X(int64_t, descheduledTime)        \
  X(int64_t, numWatchedJvms)         \
  X(int64_t, numUnseenTeams)         \
  X(int64_t, bytesMoved)             \
  X(int64_t, gpuProblem)

// The third column folds two values. Summed times are doubles: a day on 100,000 cores reaches 2^63
// nanoseconds, and a double is exact to the nanosecond up to 104 days of CPU time.
#define RANKGAUGE_TOTALS_FIELDS(X)        \
  X(int64_t, numMpiRanks, sum)            \
  X(int64_t, numNodes, sum)               \
  X(int64_t, numCpus, sum)                \
  X(double, avgCpus, sum)                 \
  X(int64_t, numOmpThreads, sum)          \
  X(int64_t, numAvailableCpus, sum)       \
  X(int64_t, numOversubscribedNodes, sum) \
  X(int64_t, numGpus, sum)                \
  X(int64_t, numSharedGpus, sum)          \
  X(int64_t, numStillOpen, sum)           \
  X(int64_t, numMeasurements, sum)        \
  X(int64_t, numMpiCalls, sum)            \
  X(int64_t, numOmpParallels, sum)        \
  X(int64_t, numOmpTasks, sum)            \
  X(int64_t, numGpuRuntimeCalls, sum)     \
  X(double, cycles, sum)                  \
  X(double, instructions, sum)            \
  X(int64_t, elapsedTime, max)            \
  X(double, usefulTime, sum)              \
  X(double, mpiTime, sum)                 \
  X(double, idleTime, sum)                \
  X(double, mpiWorkerIdleTime, sum)       \
  X(double, ompLoadImbalanceTime, sum)    \
  X(double, ompSchedulingTime, sum)       \
  X(double, ompOutsideParallelTime, sum)  \
  X(double, gpuRuntimeTime, sum)          \
  X(double, gpuUsefulTime, sum)           \
  X(double, gpuCommunicationTime, sum)    \
  X(double, gpuInactiveTime, sum)         \
  X(double, minMpiNormdProc, min)         \
  X(double, minMpiNormdNode, min)         \
  X(double, maxUsefulNormdProc, max)      \
  X(double, maxUsefulNormdNode, max)      \
  X(int64_t, maxGpuUsefulTime, max)       \
  X(int64_t, maxGpuActiveTime, max)       \
  X(double, gcTime, sum)                  \
  X(double, descheduledTime, sum)         \
  X(int64_t, numWatchedJvms, sum)         \
  X(int64_t, numUnseenTeams, sum)         \
  X(double, busiestRankTime, max)         \
  X(double, bytesMoved, sum)              \
  X(int64_t, numUnseenGpuRanks, sum)

// Why a rank that has started CUDA has no GPU times. Files hold these numbers, and GpuProblem.java
// has their words.
enum class GpuProblem : uint8_t {
  kNone,
  kNoCupti,
  kOtherTool,
  kUnknownCupti,
  kRefused,
  kNotBuilt,
  kNotReached,
  kLostRecords,
};

// The id is the device's UUID.
#define RANKGAUGE_DEVICE_FIELDS(X) \
  X(int64_t, idHigh)               \
  X(int64_t, idLow)                \
  X(int64_t, numRanks)             \
  X(int64_t, gpuUsefulTime)        \
  X(int64_t, gpuCommunicationTime)

#define RANKGAUGE_DECLARE(type, name, ...) type name;

// One rank's measurements of one region. numCpus is 0 when the rank never entered it.
struct RankRecord {
  RANKGAUGE_RANK_FIELDS(RANKGAUGE_DECLARE)
};

// Any number of ranks, folded. With numMpiRanks 0 it is the fold's neutral element.
struct Totals {
  RANKGAUGE_TOTALS_FIELDS(RANKGAUGE_DECLARE)
};

struct DeviceRecord {
  RANKGAUGE_DEVICE_FIELDS(RANKGAUGE_DECLARE)
};

#undef RANKGAUGE_DECLARE

// One rank's use of a device, in a list that goes with a list of RankRecords.
struct UseInRow {
  int64_t row;  // The rank's index there.
  DeviceRecord device;
};

// Eight GPUs cut into seven instances each fit.
constexpr int64_t kMaxDevices = 64;

// Some ranks of one node, folded. A numDevices above kMaxDevices means that the list overflowed.
struct NodeRecord {
  Totals totals;
  int64_t numDevices;
  DeviceRecord devices[kMaxDevices];
};

}  // namespace rankgauge
