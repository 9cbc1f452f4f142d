// The part of a thread's state that every MPI call changes. It belongs to the recorder's interface,
// so that the usual call is recorded inline, with no call into the recorder.
#pragma once

#include <cstdint>

#include "recorder/counter.h"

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

struct ThreadCounters {
  static constexpr int kMaxFunctions = 2048;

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
  // From this time on a call must ask the recorder, which then reads the thread's meter.
  Counter meterDueAt;
  RecentCall recent[kMaxFunctions];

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
