// The recorder as other libraries see it. The probe and the jar share one recorder if they were
// built with the same interface: cmake/Recorder.cmake puts its hash into the library's name and
// into the version of its symbols.
#pragma once

#include <string_view>

#include "recorder/clock.h"
#include "recorder/common_clock.h"
#include "recorder/control.h"
#include "recorder/match_table.h"
#include "recorder/records.h"
#include "recorder/thread_counters.h"

namespace rankgauge {

// The region that covers the whole measurement, and cannot be started, stopped or reset.
constexpr int kGlobalRegion = 0;

// Stands for the communicator's size in a call to or from MPI_PROC_NULL, which is no message.
constexpr uint32_t kProcNull = (1U << 30U) - 1;

// Memory that holds all of the recorder's state.
struct SharedArena {
  int descriptor;  // The caller's to close; -1 if it cannot be shared, or was given away before.
  uint64_t address;
};

#pragma GCC visibility push(default)
namespace recorder {

// Functions for which there is no room share the id 0.
int functionId(const char* name);
// The slow paths of enterCall and leaveCall.
ThreadCounters* enterAnyCall(int function, CallKind kind);
bool leaveAnyCall(ThreadCounters* counters, uint64_t bytes, uint32_t commSize, CallOutcome outcome);
void describeCall(const CallDescription& call);
// After a failed poll: lets the next ones of its function go without the clock, if that is safe.
void allowUntimedPolls(ThreadCounters* counters);
// For an untimed poll that has not failed. It can then be left like any other call.
void timeUntimedPoll(ThreadCounters* counters);

// The calling thread's counters for a peer; never null. The thread must be in a call that counts.
SentMessages* sentMessagesTo(Peer peer);
// Finds or makes a group; kAllRanks when there is no room.
Peer groupOf(const GroupKey& key, bool isMember);
// Before the handle is used again.
void forgetCommunicator(int64_t comm);
// Whether a thread other than the caller has used the recorder.
bool hasOtherThreads();
// For one thread at a time.
void alignClock(const ClockMapping& mapping);

// Finds or makes a region; -1 when there is no room. Ids count from 0 without gaps.
int regionId(std::string_view name);
int regionCount();
std::string_view regionName(int id);

// These three may be called from a signal handler. fileId may change the path, and needs
// measurement to be on. beginFileAccess gives 0 for an access that does not count, as one within
// MPI.
int fileId(char* path, size_t length);
Ticks beginFileAccess();
void endFileAccess(int file, FileAccess access, int64_t bytes, Ticks began);

void countTask();
// Whether the process has OpenMP teams that report no sections.
void setUnseenTeams(bool unseen);

// An open region is read as if it stopped now. The devices are all that the process has opened.
void readRegion(int id, RegionReading& reading);
// Several groups may have the same key. `visit` must not call the recorder.
void readCalls(void (*visit)(void* context, const CallGroup* group), void* context);
// Likewise, a peer may come several times.
void readSentMessages(void (*visit)(void* context, Peer to, const SentMessages& sent),
                      void* context);
void readFiles(void (*visit)(void* context, std::string_view path, const FileSums& sums),
               void* context);
MemoryGrowth memoryGrowth();
void readSamples(SampleReader& reader);
// What keepCallTree got; empty if it was not called.
std::string_view keptCallTree();
// Whether anything went unrecorded for lack of memory.
bool overflowed();

SharedArena sharedArena();
// Zeroed memory that the watcher sees; null if there is no room.
void* allocateInArena(size_t bytes);
// For a thread whose ownCounters are null; null if there is no room.
ThreadCounters* countersOfNewThread();
// The sum of each thread's PendingCall::progress. It takes no lock.
int64_t stepsOfAllThreads();

}  // namespace recorder
#pragma GCC visibility pop

// Returns null for a call that does not count: measurement is off, the thread is paused, or it is
// in MPI already. Any other result must be passed to leaveCall.
__attribute__((always_inline)) inline ThreadCounters* enterCall(
    int function, CallKind kind = CallKind::kOrdinary) {
  ThreadCounters* own = recorder::ownCounters;
  if (__builtin_expect(own == nullptr ||
                           (own->enteredAt.get() | own->slowPath.get() | own->untimed.granted) != 0,
                       false)) {
    const bool isNested = own != nullptr && own->enteredAt.get() != 0;
    return isNested ? nullptr : recorder::enterAnyCall(function, kind);
  }
  const Ticks now = processorCounter();
  if (kind == CallKind::kPoll && own->followsFailedPoll()) {
    if (__builtin_expect(now - own->failedPollAt >= kLongestBusyGap, false))
      return recorder::enterAnyCall(function, kind);
    own->continuePolling(function, now);
    ++own->quickPolls;
    return own;
  }
  if (__builtin_expect(now >= (kind == CallKind::kQuery ? own->dueAt : own->callDueAt).get(),
                       false) &&
      !own->isQueryInPolling(kind))
    return recorder::enterAnyCall(function, kind);
  if (kind == CallKind::kPoll) own->quickPolls = 0;
  own->beginCall(function, now);
  return own;
}

// Returns whether a sample was taken, and describeCall must follow. `now` is processorCounter(),
// which waits for all earlier instructions, and so is best read as soon as MPI has returned.
[[nodiscard]] __attribute__((always_inline)) inline bool leaveCall(
    ThreadCounters* own, Ticks now, uint64_t bytes, uint32_t commSize,
    CallOutcome outcome = CallOutcome::kDone) {
  const RecentCall& recent = own->recent[own->function.get()];
  if (__builtin_expect(bytes - recent.leastBytes < recent.bucketWidth, true) &&
      __builtin_expect(recent.place == placeOf(*own, commSize), true)) {
    if (__builtin_expect(now < (outcome == CallOutcome::kDone ? own->callDueAt : own->dueAt).get(),
                         true)) {
      const Ticks ticks = own->endCall(now);
      addCall(*recent.counters, ticks, bytes);
      own->noteOutcome(outcome, now, ticks);
      return false;
    }
  }
  return recorder::leaveAnyCall(own, bytes, commSize, outcome);
}

// Keeps Rankgauge's own work out of the measurement.
class Paused {
 public:
  Paused() { recorder::pauseThread(); }
  ~Paused() { recorder::resumeThread(); }
  Paused(const Paused&) = delete;
  Paused& operator=(const Paused&) = delete;
};

inline int64_t timeOfAllCalls() {
  int64_t nanos = 0;
  recorder::readCalls(
      [](void* sum, const CallGroup* group) { *static_cast<int64_t*>(sum) += group->time; },
      &nanos);
  return nanos;
}

}  // namespace rankgauge
