// What the recorder has measured of a region, as plain structs.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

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

// Whom a call involves: a world rank, one of these, or a group from kFirstGroup down.
using Peer = int32_t;
constexpr Peer kNoPeer = -1;
constexpr Peer kAllRanks = -2;
constexpr Peer kFirstGroup = -3;

// A group's size, the world rank of its first member, a hash of some others', and that of the last.
// The members agree on this without a message, and translating all of their ranks would take
// quadratic time in Open MPI.
using GroupKey = std::array<int32_t, 4>;

enum class FileAccess { kRead, kWrite, kSync, kOpen, kOther };
constexpr int kFileAccesses = 5;

// Times are nanoseconds.
struct FileSums {
  int64_t readBytes;
  int64_t writtenBytes;
  int64_t reads;
  int64_t writes;
  int64_t syncs;
  int64_t opens;
  int64_t time;
  int64_t syncTime;
};

// The greatest resident size by the end of each eighth of the process's measured time.
using MemoryGrowth = std::array<int64_t, 8>;

// run/states_section.cpp has their names.
enum class RankActivity : uint8_t {
  kPaused,
  kComputing,
  kOtherCall,
  kSmallMessage,
  kLargeMessage,
  kDescheduled,  // In MPI, and without a CPU.
};

// What only the code around an MPI call knows of it.
struct CallDescription {
  RankActivity activity;
  std::string_view site;
  const Peer* peers;
  size_t peerCount;
  // It tests only large messages that are on their way to the peers.
  bool testsLargeSends;
};

constexpr int64_t kUnfinished = int64_t{1} << 53U;

// For computing, the function and the site are those of the call that ends it.
struct StateSample {
  CallDescription call;
  const char* function;
  const int32_t* regions;
  size_t regionCount;
  // The nanoseconds from the instant to the interval's end, or kUnfinished.
  int64_t left;
  // Outside MPI.
  bool accessesFile;
};

// Its methods are called in this order.
class SampleReader {
 public:
  virtual void addGroup(Peer group, const GroupKey& key, bool isMember) = 0;
  // `clockError` is negative unless the clock was aligned.
  virtual void begin(int level, int64_t firstCell, int64_t clockError) = 0;
  virtual void add(const StateSample& sample) = 0;

 protected:
  ~SampleReader() = default;
};

}  // namespace rankgauge
