// What the recorder knows. Each thread keeps running totals; a visit to a region notes them when it
// begins and adds their growth when it ends. So an MPI call touches no region, and a region's start
// and stop cost the same at any depth.
#pragma once

#include "recorder/call_table.h"
#include "recorder/interface.h"
#include "recorder/lock.h"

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

struct Thread : Lane {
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

// The root of the arena.
struct State {
  static constexpr size_t kNameBuckets = 8192;

  // Read by every MPI call, so kept off the cache line of the lock.
  Counter switches;
  Clock clock;

  // Guards everything but a thread's own counters.
  alignas(64) Lock lock;
  Visit* spareVisits;
  Visit global;
  Arena arena;
  Thread* threads;
  bool overflowed;
  int functionCount;
  int regionCount;
  const char* functions[Lane::kMaxFunctions];
  Region* regions[CallKey::kMaxRegions];
  Region* regionsByName[kNameBuckets];
};

// Null until prepare() has succeeded.
extern __attribute__((visibility("hidden"))) State* state;
bool prepare();

// Holds the lock.
class Guard {
 public:
  Guard() : asFavourite_(state->lock.acquire(rankgauge_lane)) {}
  ~Guard() { state->lock.release(asFavourite_); }
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;

 private:
  bool asFavourite_;
};

// Needs the lock. To be called whenever one of the reasons for a detour changes.
inline void updateDetour(Thread& thread) {
  const bool direct = state->switches.get() > 0 && thread.pauses == 0 && state->clock.usesCounter();
  thread.detour.set(direct ? 0 : 1);
}

inline Thread* ownThread() { return static_cast<Thread*>(rankgauge_lane); }
Thread* adoptThread();

// Null when there is no room. Takes the lock on a thread's first call.
inline Thread* currentThread() {
  return __builtin_expect(ownThread() != nullptr, true) ? ownThread() : adoptThread();
}

}  // namespace rankgauge
