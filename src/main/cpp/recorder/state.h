// What the recorder knows. Each thread keeps running totals; a visit to a region notes them when it
// begins and adds their growth when it ends. So an MPI call touches no region, and a region's start
// and stop cost the same at any depth.
#pragma once

#include <sched.h>

#include "recorder/call_table.h"
#include "recorder/interface.h"

namespace rankgauge {

struct Visit;

struct Links {
  Visit* previous;
  Visit* next;
};

// A list of visits, newest first, threaded through one of their Links.
struct VisitList {
  Visit* first;
};

// A thread's running totals at one moment, or their growth between two.
struct Progress {
  Ticks all;
  Ticks mpi;
  int64_t mpiCalls;
};

struct Thread {
  // Above 0 while the thread is in MPI or paused: then it is in no call that counts.
  int busy;
  // The MPI function that the thread is in or was last in.
  int function;
  // When the current call began; 0 between calls.
  Counter enteredAt;
  Counter innermostRegion;
  Counter mpiTicks;
  Counter mpiCalls;
  CallTable calls;

  VisitList visits;
  int pauses;
  bool exited;
  Thread* next;

  Progress progress(Ticks now) const {
    const Ticks entered = enteredAt.get();
    const Ticks inCall = entered == 0 ? 0 : std::max<Ticks>(now - entered, 0);
    return {now, mpiTicks.get() + inCall, mpiCalls.get()};
  }
};

struct RegionSums {
  Ticks elapsed;  // While at least one thread was inside.
  Progress threads;
  int64_t measurements;
  int64_t mostThreads;  // Inside at once.
};

struct Region {
  int id;
  int timedVisits;
  Ticks timedSince;
  VisitList visits;
  RegionSums sums;
  const char* name;
  size_t nameLength;
  Region* nextWithSameHash;
};

// One thread's stay in one region. It is timed unless measurement is off or the thread is paused.
struct Visit {
  Region* region;
  Thread* thread;
  int64_t depth;
  bool timed;
  Progress start;
  Links inRegion;
  Links inThread;
};

// Guards everything but a thread's own counters. It is held for nanoseconds, and releasing it is a
// plain store, which a mutex cannot offer.
class SpinLock {
 public:
  void lock() {
    while (held_.exchange(true, std::memory_order_acquire)) {
      for (int spins = 0; held_.load(std::memory_order_relaxed); ++spins) {
        if (spins > 200) sched_yield();
      }
    }
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> held_;
};

// The root of the arena.
struct State {
  static constexpr size_t kNameBuckets = 8192;

  // Read by every MPI call, so kept off the cache line of the lock.
  Counter switches;
  Clock clock;

  alignas(64) SpinLock lock;
  Visit* spareVisits;
  Visit global;
  Arena arena;
  Thread* threads;
  bool overflowed;
  int functionCount;
  int regionCount;
  const char* functions[CallKey::kMaxFunctions];
  Region* regions[CallKey::kMaxRegions];
  Region* regionsByName[kNameBuckets];
};

// Null until prepare() has succeeded.
extern State* state;
bool prepare();

extern __thread Thread* ownThread __attribute__((tls_model("initial-exec")));
Thread* adoptThread();

// Null when there is no room. Takes the lock on a thread's first call.
inline Thread* currentThread() {
  return __builtin_expect(ownThread != nullptr, true) ? ownThread : adoptThread();
}

}  // namespace rankgauge
