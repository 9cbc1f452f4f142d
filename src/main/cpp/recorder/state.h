// The recorder's state. Each thread keeps running totals; a visit to a region saves them at its
// start, and adds the difference at its end. So an MPI call touches no region, and starting or
// stopping a region costs the same at any depth.
#pragma once

#include <array>

#include "base/coverage.h"
#include "recorder/call_table.h"
#include "recorder/interface.h"
#include "recorder/lock.h"
#include "recorder/memory_history.h"
#include "recorder/meter.h"
#include "recorder/state_samples.h"

namespace rankgauge {

struct FileTable;
struct Group;
struct MemberSlot;
struct PeerRow;
struct Section;
struct Visit;

struct Links {
  Visit* previous;
  Visit* next;
};

// A list of visits, newest first, threaded through one of their Links.
struct VisitList {
  Visit* first;
};

// A thread's own CUDA calls.
struct GpuCalls {
  int depth;
  Ticks enteredAt;  // 0 unless it is in one that counts.
  Ticks mpiAtEntry;
  Ticks ticks;  // Of those that have ended.
};

struct ThreadIdentity {
  // The kernel's; 0 once the thread has exited.
  int64_t id;
  // Somewhere in its stack.
  const void* stack;
};

// How long a loop takes for each poll, and how much of that lies between the polls.
struct PollingPace {
  Ticks ticks;
  double shareBetween;
  // The count of calls at which a run of untimed polls may follow the last one at once.
  int64_t validAtCalls;
  // The thread's totals where the timing of the pace began.
  Ticks at;
  int64_t calls;
  Ticks pollingTicks;
};

struct Thread : ThreadCounters {
  static constexpr int kMaxNesting = 8;

  // The progress that the call counters and the clock do not give, and how often it has changed.
  // Other threads read it without a lock.
  Progress extra;
  int64_t extraVersion;
  Stopwatch waiting;
  VisitList visits;
  int pauses;

  // How many sections it leads now, and the slot in which it works.
  int depth;
  MemberSlot* slot;
  // The widest team that it has led at each depth; 0 for none.
  std::array<int, kMaxNesting + 1> widths;
  Section* sections[kMaxNesting];

  CallTable calls;
  GpuCalls gpu;
  Meter meter;
  Ticks meterDueAt;
  // What wasIdleSincePoll saw when it last looked.
  int64_t sleeps;
  Ticks sleepsCountedAt;
  Ticks pollingAtLongGap;
  PollingPace pace;
  Ticks timesPollsUntil;
  // When the last call ended that left by the slow path.
  Ticks slowCallEnd;
  PeerRow* peerRows;
  // To processes outside the world, which nothing reads.
  SentMessages sentOutside;
  ThreadIdentity identity;
  Thread* next;

  Progress& changeExtra() {
    ++extraVersion;
    return extra;
  }

  Ticks ticksInMpi(Ticks now) const {
    const Ticks entered = enteredAt.get();
    return mpiTicks.get() + (entered == 0 ? 0 : std::max<Ticks>(now - entered, 0));
  }

  // A library that stands in for CUDA may call MPI, and that time is MPI's.
  Ticks ticksInGpuCalls(Ticks now) const {
    if (gpu.enteredAt == 0) return gpu.ticks;
    return gpu.ticks + std::max<Ticks>(now - gpu.enteredAt - (ticksInMpi(now) - gpu.mpiAtEntry), 0);
  }
};

// A thread's progress at one moment. Thread::extra seldom changes, so its version number usually
// spares copying it here, and subtracting it later.
class ProgressMark {
 public:
  __attribute__((always_inline)) void set(const Thread& thread, Ticks now) {
    at_ = now;
    mpi_ = thread.ticksInMpi(now);
    mpiCalls_ = thread.mpiCalls.get();
    polling_ = thread.pollingTicks.get();
    waited_ = thread.waiting.at(now);
    if (!hasCurrentExtra(thread)) {
      thread_ = &thread;
      extraVersion_ = thread.extraVersion;
      extra_ = thread.extra;
    }
  }

  // Shifts the mark, as if the thread had already made this much more progress.
  void advance(const Progress& more) {
    extra_.add(more);
    thread_ = nullptr;
  }

  Ticks at() const { return at_; }

  __attribute__((always_inline)) void addGrowth(const Thread& thread, Ticks now,
                                                Progress& sums) const {
    sums.all += now - at_;
    sums.mpi += thread.ticksInMpi(now) - mpi_;
    sums.mpiCalls += thread.mpiCalls.get() - mpiCalls_;
    sums.polling += thread.pollingTicks.get() - polling_;
    sums.ownWait += thread.waiting.at(now) - waited_;
    if (!hasCurrentExtra(thread)) sums.add(thread.extra.since(extra_));
  }

  __attribute__((always_inline)) bool onlyTimePassed(const Thread& thread, Ticks now) const {
    return hasCurrentExtra(thread) && thread.ticksInMpi(now) == mpi_ &&
           thread.waiting.at(now) == waited_;
  }

 private:
  bool hasCurrentExtra(const Thread& thread) const {
    return thread_ == &thread && extraVersion_ == thread.extraVersion;
  }

  Ticks at_;
  Ticks mpi_;
  int64_t mpiCalls_;
  Ticks polling_;
  Ticks waited_;
  const Thread* thread_;
  int64_t extraVersion_;
  Progress extra_;
};

struct RegionSums {
  Ticks elapsed;    // While at least one thread was inside.
  Ticks collector;  // Its pauses in that time.
  Progress threads;
  int64_t measurements;
  int64_t bytesMoved;
  // The most threads inside at once: without their teams, and with them.
  int mostVisitors;
  int mostThreads;
  int widestTeam;
};

struct DeviceTicks {
  Ticks kernels;
  Ticks active;  // Under a kernel or a copy.
};

struct Region {
  int id;
  int timedVisits;
  int timedThreads;
  Ticks timedSince;
  Ticks collectorAtStart;
  VisitList visits;
  RegionSums sums;
  const char* name;
  size_t nameLength;
  Region* nextWithSameHash;
  // When the region was being timed, kept once GPU work is expected. And each device's time within
  // those intervals, by ordinal, or null.
  Coverage openIntervals;
  DeviceTicks* devices;
  // Earlier samples are from before its reset.
  int64_t firstInstant;
};

// One thread's visit to one region. It is timed unless measurement is off or the thread is paused.
struct Visit {
  Region* region;
  Thread* thread;
  int64_t depth;
  bool timed;
  // The visit covers the sections that its thread leads from this depth on, with `width` threads.
  int sectionDepth;
  int width;
  Links inRegion;
  Links inThread;
  ProgressMark start;
};

struct Device {
  bool open;
  bool hasId;
  int64_t idHigh;
  int64_t idLow;
  Coverage kernels;
  Coverage active;
};

struct Gpus {
  bool expectsWork;
  bool overflowed;
  GpuProblem problem;
  size_t bytesOfGrowth;
  Device devices[kMaxDevices];
};

struct KeptTree {
  char* bytes;
  size_t size;
  size_t capacity;
};

// The root of the arena.
struct State {
  static constexpr size_t kNameBuckets = 8192;

  // Read by every MPI call, so kept off the cache line of the lock.
  Counter switches;
  Clock clock;
  Stopwatch collector;
  PublishedMapping commonClock;
  // Of the thread that Global follows; null until measurement has been on.
  StateSamples* samples;
  // Likewise.
  FileTable* files;

  // Guards everything but a thread's own counters.
  alignas(64) Lock lock;
  Visit* spareVisits;
  Visit global;
  Arena arena;
  Thread* threads;
  bool overflowed;
  bool watchesCollector;
  bool hasUnseenTeams;
  bool lacksCounters;
  int functionCount;
  int regionCount;
  // The quantities of the whole process, and when a thread is next to measure them.
  RankRecord process;
  Counter processDueAt;
  MemoryHistory memory;
  KeptTree callTree;
  Group* groups;
  int groupCount;
  Gpus gpus;
  const char* functions[ThreadCounters::kMaxFunctions];
  Region* regions[CallKey::kMaxRegions];
  Region* regionsByName[kNameBuckets];
};

// Null until prepare() has succeeded.
extern __attribute__((visibility("hidden"))) State* state;
bool prepare();

// Holds the lock.
class Guard {
 public:
  Guard() : biased_(state->lock.acquire(recorder::ownCounters)) {}
  ~Guard() { state->lock.release(biased_); }
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;

 private:
  bool biased_;
};

// Needs the lock. To be called whenever one of the reasons for a slowPath changes.
inline void updateSlowPath(Thread& thread) {
  const bool direct = state->switches.get() > 0 && thread.pauses == 0 && state->clock.usesCounter();
  thread.slowPath.set(direct ? 0 : 1);
}

inline Thread* ownThread() { return static_cast<Thread*>(recorder::ownCounters); }
Thread* registerThread();

// Null when there is no room. Takes the lock on a thread's first call.
inline Thread* currentThread() {
  return __builtin_expect(ownThread() != nullptr, true) ? ownThread() : registerThread();
}

inline bool isSampled(const Thread& thread) {
  return state->global.thread == &thread && state->samples != nullptr;
}

// Reads the thread's meter, and samples its state.
void takeReadings(Thread& thread, Ticks now);
// Samples the state of a thread that has just accessed a file.
void sampleFileAccess(Thread& thread, Ticks began, Ticks now);
// Counts the time since then as a cost of measuring.
void addProbeTime(Thread& thread, Ticks since);
void updateDueTimes(Thread& thread);
// Ends the sampled interval, if the thread is sampled; see StateSamples::endInterval.
void endInterval(Thread& thread, Ticks at, int64_t function = 0);

// The time since the last poll has had another use.
void endPolling(Thread& thread);

// The current time, for a thread that changes activity other than by an MPI call.
inline Ticks transitionTime(Thread& thread) {
  if (__builtin_expect(thread.failedPollAt != 0, false) && &thread == ownThread())
    endPolling(thread);
  const Ticks now = state->clock.now();
  if (__builtin_expect(now >= thread.dueAt.get(), false)) takeReadings(thread, now);
  return now;
}

}  // namespace rankgauge
