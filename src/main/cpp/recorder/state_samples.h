// What the thread that Global follows was doing at each instant of base/instants.h. The thread
// takes the samples itself, at its first transition after an instant. Nothing here takes the lock.
#pragma once

#include "base/instants.h"
#include "recorder/common_clock.h"
#include "recorder/list_pool.h"
#include "recorder/records.h"
#include "recorder/thread_counters.h"

namespace rankgauge {

struct Thread;

class StateSamples {
 public:
  static constexpr int64_t kCapacity = 4096;

  void restart(Ticks now);

  // Samples the thread's current interval at the instants up to now. `preempted` is the time for
  // which it has just been kept from its CPU.
  void advance(const Thread& thread, Ticks now, Ticks preempted);

  // Likewise for a thread outside MPI that has been accessing a file since `began`.
  void advanceOverFileAccess(const Thread& thread, Ticks began, Ticks now);

  // The sampled interval has ended. If it was computing, `function` is the call that ends it.
  void endInterval(Ticks at, int64_t function = 0);

  // A call has ended. The samples of polls that failed, and of the computing before them, last
  // until a call that does not fail, since only then has the rank arrived. Those of a query last as
  // long as the computing around it.
  void endCall(Ticks began, Ticks at, CallOutcome outcome);

  // Completes the samples of the call that has just ended, and of the computing before it.
  void describe(const CallDescription& call);

  Ticks dueAt() const { return dueAt_; }
  int64_t nextInstant() const { return instants::timeOf(cells_.level, cells_.end()); }
  bool awaitsEndOfPolling() const { return polls_ < cells_.count; }
  bool lacksDescription() const { return described_ < cells_.count; }

  // Samples the current interval up to now, from any thread and without reading a clock.
  void extend(Ticks now);

  // For a copy that is only read.
  void dropAfter(Ticks time);

  // An interval that is still open is reported as unfinished.
  void read(SampleReader& reader) const;

 private:
  // The names are ids in the pools.
  struct Sample {
    int64_t end;
    int32_t site;
    int32_t peers;
    int32_t regions;
    int16_t function;
    RankActivity activity;
    CallOutcome outcome;
    bool accessesFile;

    bool isPolling() const {
      return outcome == CallOutcome::kFailedPoll || outcome == CallOutcome::kIdlePoll;
    }
  };

  int64_t commonTime(Ticks ticks) const;
  void readClocks();
  void startAt(int64_t nanos);
  Sample sampleOf(const Thread& thread);
  void fillUpTo(int64_t nanos, const Sample& sample);

  instants::Cells cells_;
  // How many samples have their end, are past any poll that still fails, and have their site.
  int64_t ended_;
  int64_t polls_;
  int64_t described_;
  Ticks dueAt_;
  // A signal handler may write to a file while its thread takes samples.
  bool isAdvancing_;

  int64_t shift_;
  ClockMapping mapping_;
  Clock::Reading anchor_;
  double nanosPerTick_;

  Sample samples_[kCapacity];
  ListPool<128 << 10> sites_;
  ListPool<128 << 10> regionLists_;
  ListPool<256 << 10> peerLists_;
};

}  // namespace rankgauge
