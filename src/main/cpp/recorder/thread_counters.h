// The part of a thread's state that every MPI call changes. It belongs to the recorder's interface,
// so that the usual call is recorded inline, with no call into the recorder.
#pragma once

#include <cstdint>

#include "recorder/counter.h"
#include "recorder/pending_call.h"
#include "recorder/records.h"

namespace rankgauge {

struct CallCounters {
  Counter count;
  Counter ticks;
  Counter bytes;
};

// A cache of the row that counted a function's latest call. The next call usually has the same row.
struct RecentCall {
  uint64_t leastBytes;
  uint64_t bucketWidth;  // 0 while there is none.
  uint64_t place;        // See placeOf.
  CallCounters* counters;
};

struct SentMessages {
  Counter count;
  Counter bytes;
};

// A cache of what a communicator's rank means. A negative rank stands for the whole communicator.
struct alignas(32) KnownPeer {
  int64_t comm;  // 0 while there is none.
  int32_t rank;
  Peer peer;
  SentMessages* sent;
  // Only for the whole communicator.
  int32_t commSize;
};

// About 2 us of a processor's counter. A shorter gap between two polls is the loop's own cost.
constexpr int64_t kLongestBusyGap = 4096;

// So many queries in a row can still belong to a loop of polls.
constexpr int kMostQueriesInPolling = 8;

// After so many failed polls in a row with short gaps, a loop may go without the clock.
constexpr int kTimedPollsInRow = 8;

// Failed polls of one function that are counted, but read no clock; see recorder/polling.h.
struct UntimedPolls {
  // How many more there may be, of how many.
  int32_t left;
  int32_t granted;
  int32_t function;
  CallCounters* row;
};

enum class CallKind {
  kOrdinary,
  kPoll,   // Like MPI_Test.
  kQuery,  // Like MPI_Comm_rank: it is part of the computing or the polling around it.
};

enum class CallOutcome : uint8_t {
  kDone,
  kFailedPoll,
  // After a poll that failed, one that has nothing to wait for.
  kIdlePoll,
  kQuery,
  // It leaves the time since the last poll for the next one to judge, and so takes no reading.
  kQueryInPolling,
};

struct ThreadCounters {
  static constexpr int kMaxFunctions = 2048;
  static constexpr int kKnownPeers = 256;

  // When the current call began; 0 between calls.
  Counter enteredAt;
  // Not 0 while calls must ask the recorder: it is off, the thread is paused, or ticks are not
  // those of the processor's counter.
  Counter slowPath;
  // The MPI function that the thread is in or was last in.
  Counter function;
  Counter innermostRegion;
  Counter mpiTicks;
  Counter mpiCalls;
  // From this time on a call must ask the recorder: dueAt has come, or a sample needs its end.
  Counter callDueAt;
  // From this time on any transition must, since the meter or a sample is due.
  Counter dueAt;
  // When the last poll that failed ended, and mpiCalls then. A region's edge resets the time to 0.
  int64_t failedPollAt;
  int64_t callsAtFailedPoll;
  int64_t queriesInPolling;
  // Polls in a row whose gaps were short.
  int64_t quickPolls;
  UntimedPolls untimed;
  // When the last call began that left by the slow path.
  int64_t slowCallAt;
  // The part of mpiTicks that lay between polls.
  Counter pollingTicks;
  // The part of mpiTicks that sampling/mpi_stacks.h has given to stacks.
  int64_t mpiTicksInStacks;
  alignas(64) PendingCall pending;
  KnownPeer knownPeers[kKnownPeers];
  RecentCall recent[kMaxFunctions];

  bool lastCallWasFailedPoll() const { return callsAtFailedPoll == mpiCalls.get(); }
  bool followsFailedPoll() const { return failedPollAt != 0 && lastCallWasFailedPoll(); }

  bool isQueryInPolling(CallKind kind) const {
    return kind == CallKind::kQuery && followsFailedPoll() &&
           queriesInPolling < kMostQueriesInPolling;
  }

  CallOutcome outcomeOfQuery() const {
    return isQueryInPolling(CallKind::kQuery) ? CallOutcome::kQueryInPolling : CallOutcome::kQuery;
  }

  // When the current call began, or the one that is being described.
  int64_t latestCallAt() const { return enteredAt.get() != 0 ? enteredAt.get() : slowCallAt; }

  // After the call has ended.
  void noteOutcome(CallOutcome outcome, int64_t now, int64_t ticks) {
    if (outcome == CallOutcome::kDone || outcome == CallOutcome::kQuery) return;
    if (outcome != CallOutcome::kFailedPoll) quickPolls = 0;
    const bool isQuery = outcome == CallOutcome::kQueryInPolling;
    failedPollAt = isQuery ? failedPollAt + ticks : now;
    callsAtFailedPoll = mpiCalls.get();
    queriesInPolling = isQuery ? queriesInPolling + 1 : 0;
  }

  // The poll begins where the last one ended.
  void continuePolling(int id, int64_t now) {
    pollingTicks.add(now - failedPollAt);
    beginCall(id, failedPollAt);
  }

  // Until the next reading, time stands still at the end of the last timed poll.
  bool beginUntimedPoll(int id) {
    if (untimed.left <= 0 || untimed.function != id || (enteredAt.get() | slowPath.get()) != 0)
      return false;
    enteredAt.set(failedPollAt);
    return true;
  }

  void endUntimedPoll() {
    --untimed.left;
    enteredAt.set(0);
    untimed.row->count.add(1);
    mpiCalls.add(1);
    callsAtFailedPoll = mpiCalls.get();
  }

  // The time since the last timed poll counts as work.
  void forgetPolling() {
    failedPollAt = 0;
    untimed.left = 0;
    untimed.granted = 0;
  }

  void beginCall(int id, int64_t now) {
    function.set(id);
    enteredAt.set(now);
  }

  // Returns the call's ticks.
  int64_t endCall(int64_t now) {
    const int64_t ticks = now - enteredAt.get();
    enteredAt.set(0);
    mpiTicks.add(ticks);
    mpiCalls.add(1);
    return ticks;
  }
};

// The innermost region and the communicator's size, as one word to compare.
inline uint64_t placeOf(const ThreadCounters& counters, uint64_t commSize) {
  return static_cast<uint64_t>(counters.innermostRegion.get()) | commSize << 32U;
}

inline void addCall(CallCounters& counters, int64_t ticks, uint64_t bytes) {
  counters.count.add(1);
  counters.ticks.add(ticks);
  if (!__builtin_constant_p(bytes) || bytes != 0) counters.bytes.add(static_cast<int64_t>(bytes));
}

#pragma GCC visibility push(default)
namespace recorder {

// Whether measurement is on, so that a call need not ask when it is off.
extern std::atomic<bool> measuring;

// Null until the thread's first call of the recorder.
extern __attribute__((tls_model("initial-exec"))) __thread ThreadCounters* ownCounters;

}  // namespace recorder
#pragma GCC visibility pop

}  // namespace rankgauge
