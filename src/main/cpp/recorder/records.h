// What the recorder has measured of a region, as plain structs.
#pragma once

#include <cstdint>

namespace rankgauge {

// One rank's quantities. numCpus is 0 if it never entered the region.
struct RankRecord {
#define OF_RANK(key, ...) int64_t key;
#define OF_BOTH(key, ...) int64_t key;
#define OF_TOTALS(...)
#include "recorder/quantities.inc"
};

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

// One rank's use of one GPU.
struct DeviceRecord {
  int64_t uuidHigh;
  int64_t uuidLow;
  int64_t gpuUsefulTime;
  int64_t gpuCommunicationTime;
};

// Eight GPUs cut into seven instances each fit.
constexpr int64_t kMaxDevices = 64;

// RegionReading.java holds this as an array of longs.
struct RegionReading {
  RankRecord rank;
  int64_t numDevices;
  DeviceRecord devices[kMaxDevices];
};

// The calls of one function that agree in innermost region, size bucket and communicator size.
struct CallGroup {
  const char* function;
  int64_t region;
  int64_t maxBytes;  // A power of two or 0: the calls moved more than half of it, and at most it.
  int64_t commSize;  // 0 for a call that is not collective.
  int64_t count;
  int64_t time;
  int64_t bytes;
};

}  // namespace rankgauge
