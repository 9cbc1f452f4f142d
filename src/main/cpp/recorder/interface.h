// The recorder as the probe and the binding see it. They may come from different releases, and the
// dynamic loader gives both whichever recorder came first (they share a soname). So this table only
// ever grows at its end, and a caller checks `revision` before it uses a later entry.
#pragma once

#include <cstddef>
#include <cstdint>

#include "recorder/clock.h"
#include "recorder/lane.h"
#include "recorder/records.h"

namespace rankgauge {

// The region that covers the whole measurement, and cannot be started, stopped or reset.
constexpr int kGlobalRegion = 0;

// Stands for the communicator's size in a call to or from MPI_PROC_NULL, which is no message.
constexpr uint32_t kProcNull = (1U << 30U) - 1;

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

// Names one parallel section, and is not negative. 0 is for a section that is not recorded, and is
// passed to nothing.
using Ticket = int64_t;

// Memory that holds all of the recorder's state.
struct SharedArena {
  int descriptor;  // The caller's to close; -1 if it cannot be shared, or was given away before.
  uint64_t address;
};

struct RecorderInterface {
  int revision;

  // Switches nest. The outermost switchOn clears all counters and opens Global on this thread.
  // It fails when there is no memory to record in.
  bool (*switchOn)();
  void (*switchOff)();

  // Functions for which there is no room share the id 0.
  int (*functionId)(const char* name);
  // What the inline functions of these names fall back on.
  Lane* (*enterCall)(int function);
  void (*leaveCall)(Lane* lane, uint64_t bytes, uint32_t commSize);

  // Between these, which nest, the thread's time and calls belong to no region.
  void (*pause)();
  void (*resume)();

  // Finds or makes a region; -1 when there is no room. Ids count from 0 without gaps.
  int (*regionId)(const char* name, size_t length);
  int (*regionCount)();
  const char* (*regionName)(int region, size_t* length);
  // startRegion fails when there is no room, stopRegion when the region is not open.
  bool (*startRegion)(int region);
  bool (*stopRegion)(int region);
  void (*resetRegion)(int region);

  // An open region is read as if it stopped now. `size` is the caller's sizeof(RankRecord).
  void (*readRegion)(int region, RankRecord* record, size_t size);
  // Several groups may have the same key. `visit` must not call the recorder.
  void (*readCalls)(void (*visit)(void* context, const CallGroup* group), void* context);
  // Whether anything went unrecorded for lack of memory.
  bool (*overflowed)();

  // The calling thread leads a section with room for so many members. They take the seats from 0
  // up, the leader too if it works, and one may follow another in a seat. A seat waits whenever it
  // is empty, and so do as many more as are needed to make `leastMembers`.
  Ticket (*beginSection)(int seats, int leastMembers);
  void (*joinSection)(Ticket section, int seat);
  // A member that does not leave is taken to have stayed until the end. Returns the seat's
  // ticks if they were useful time and nothing else, or 0.
  Ticks (*leaveSection)(Ticket section, int seat);
  // If `leastMembers` members took part and all got such ticks, then their sum and their
  // maximum spare the leader a cache miss per seat. Otherwise the sum is 0.
  void (*endSection)(Ticket section, Ticks allWork, Ticks mostWork);
  // A thread's widest team counts as standing by, idle, until it is dismissed, by any thread.
  // That leaves the widest of the leader's other teams, or 0.
  void (*dismissTeam)(Ticket anyOfIts, int othersWidth);
  // A member waits for others. These do not nest, and repeating one does nothing.
  void (*beginWait)();
  void (*endWait)();
  void (*countTask)();
  // Whether the process has teams that report no sections.
  void (*setUnseenTeams)(bool unseen);

  SharedArena (*sharedArena)();

  // Adds to the bytes that a region has moved, while measurement is on.
  void (*addMovedBytes)(int region, int64_t bytes);

  // Revision 2 begins here.

  // Both begin to trace GPUs, if they can. The first is for the driver to call as it starts, and
  // the second for any other time. A failure shows in the gpuProblem of a process that starts CUDA.
  void (*injectGpus)();
  void (*watchGpus)();
  // Stops tracing until the next watchGpus, unless measurement is on or the probe is there.
  void (*unwatchGpus)();
  // Fetches the records of the work that devices have finished, which otherwise come late. Unless
  // it is the `last` time, CUPTI keeps back those that share a buffer with unfinished work.
  void (*settleGpus)(bool last);
  // Fills in up to kMaxDevices, and returns how many: all that the process has opened.
  int (*readDevices)(int region, DeviceRecord* devices);
};

}  // namespace rankgauge

extern "C" __attribute__((visibility("default")))
const rankgauge::RecorderInterface rankgauge_recorder;

namespace rankgauge {

// Returns null for a call that does not count: measurement is off, the thread is paused, or it is
// in MPI already. Any other result must be passed to leaveCall.
__attribute__((always_inline)) inline Lane* enterCall(int function) {
  Lane* lane = rankgauge_lane;
  if (__builtin_expect(lane == nullptr || (lane->enteredAt.get() | lane->detour.get()) != 0,
                       false)) {
    const bool isNested = lane != nullptr && lane->enteredAt.get() != 0;
    return isNested ? nullptr : rankgauge_recorder.enterCall(function);
  }
  const Ticks now = processorCounter();
  if (__builtin_expect(now >= lane->meterDueAt.get(), false)) {
    return rankgauge_recorder.enterCall(function);
  }
  lane->beginCall(function, now);
  return lane;
}

__attribute__((always_inline)) inline void leaveCall(Lane* lane, uint64_t bytes,
                                                     uint32_t commSize) {
  const RecentCall& recent = lane->recent[lane->function.get()];
  if (__builtin_expect(bytes - recent.leastBytes < recent.bucketWidth, true) &&
      __builtin_expect(recent.place == placeOf(*lane, commSize), true)) {
    const Ticks now = processorCounter();
    if (__builtin_expect(now < lane->meterDueAt.get(), true)) {
      addCall(*recent.counters, lane->endCall(now), bytes);
      return;
    }
  }
  rankgauge_recorder.leaveCall(lane, bytes, commSize);
}

// Keeps Rankgauge's own work out of the measurement.
class Paused {
 public:
  Paused() { rankgauge_recorder.pause(); }
  ~Paused() { rankgauge_recorder.resume(); }
  Paused(const Paused&) = delete;
  Paused& operator=(const Paused&) = delete;
};

inline int64_t timeOfAllCalls() {
  int64_t nanos = 0;
  rankgauge_recorder.readCalls(
      [](void* sum, const CallGroup* group) { *static_cast<int64_t*>(sum) += group->time; },
      &nanos);
  return nanos;
}

inline bool recorderKnowsGpus() { return rankgauge_recorder.revision >= 2; }

inline void settleGpus(bool last) {
  if (recorderKnowsGpus()) rankgauge_recorder.settleGpus(last);
}

inline int readDevicesOf(int region, DeviceRecord* devices) {
  return recorderKnowsGpus() ? rankgauge_recorder.readDevices(region, devices) : 0;
}

inline RankRecord readRegion(int region) {
  RankRecord record{};
  rankgauge_recorder.readRegion(region, &record, sizeof record);
  return record;
}

}  // namespace rankgauge
