// The slow path of a thread that changes activity. See state.h for the contracts.
#include <cerrno>

#include "recorder/rank_record.h"
#include "recorder/state.h"

namespace rankgauge {
namespace {

constexpr int64_t kNanosBetweenProcessReadings = 100000000;

void readMeter(Thread& thread, Ticks now) {
  const Ticks notUseful =
      thread.ticksInMpi(now) + thread.waiting.at(now) + thread.ticksInGpuCalls(now);
  thread.meterDueAt = thread.meter.read(state->clock, now, notUseful, thread.changeExtra());
  if (!state->lacksCounters && thread.meter.lacksCounters()) state->lacksCounters = true;
  if (const int64_t nanos = monotonicNanos(); nanos >= state->processDueAt.get()) {
    state->processDueAt.set(nanos + kNanosBetweenProcessReadings);
    measureProcess();
  }
}

}  // namespace

void takeReadings(Thread& thread, Ticks now) {
  // Work may have been handed to another thread, whose meter would tell nothing of this one.
  if (&thread != ownThread() || !recorder::measuring) return;
  const int programsError = errno;
  const bool readsMeter = now >= thread.meterDueAt;
  if (readsMeter) readMeter(thread, now);
  if (isSampled(thread))
    state->samples->advance(thread, now, readsMeter ? thread.meter.lastPreemption() : 0);
  updateDueTimes(thread);
  addProbeTime(thread, now);
  errno = programsError;
}

void sampleFileAccess(Thread& thread, Ticks began, Ticks now) {
  // The meter is left alone, since reading it accesses files itself.
  if (!recorder::measuring || !isSampled(thread) || thread.enteredAt.get() != 0 ||
      now < state->samples->dueAt()) {
    return;
  }
  const int programsError = errno;
  state->samples->advanceOverFileAccess(thread, began, now);
  updateDueTimes(thread);
  addProbeTime(thread, now);
  errno = programsError;
}

void addProbeTime(Thread& thread, Ticks since) {
  // About 100 us. Any more is a loss of the CPU, which the program would have had anyway.
  constexpr Ticks kLongest = 50 * kLongestBusyGap;
  thread.changeExtra().probe += std::clamp<Ticks>(state->clock.now() - since, 0, kLongest);
}

void updateDueTimes(Thread& thread) {
  const StateSamples* samples = isSampled(thread) ? state->samples : nullptr;
  Ticks due =
      samples == nullptr ? thread.meterDueAt : std::min(thread.meterDueAt, samples->dueAt());
  const bool lacksDescription = samples != nullptr && samples->lacksDescription();
  // The call may turn out to be a poll that fails, which looks only at dueAt.
  if (lacksDescription && thread.enteredAt.get() != 0) due = 0;
  thread.dueAt.set(due);
  thread.callDueAt.set(
      lacksDescription || (samples != nullptr && samples->awaitsEndOfPolling()) ? 0 : due);
}

void endInterval(Thread& thread, Ticks at, int64_t function) {
  if (&thread != ownThread() || !isSampled(thread)) return;
  state->samples->endInterval(at, function);
  updateDueTimes(thread);
}

}  // namespace rankgauge
