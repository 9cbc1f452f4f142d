#include "recorder/polling.h"

#include <sys/resource.h>

namespace rankgauge {
namespace {

constexpr double kLongestInterruptNanos = 50e3;
// Linux extends every sleep by 50 us.
constexpr double kShortestSleepNanos = 30e3;
constexpr double kLongestSleepNanos = 25e6;
// The CPU time that going to sleep and waking can take, in Python on a virtual machine.
constexpr double kSleepCostNanos = 60e3;

constexpr int kMostUntimedPolls = 512;
// A long gap in a run of untimed polls may have lain inside one. Timing all polls for so many times
// as long keeps that error below 2%.
constexpr Ticks kTimedAfterLongGap = 50;

// Since the last call. Losing the CPU to another thread is no sleep.
bool hasSlept(Thread& thread) {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return std::exchange(thread.sleeps, usage.ru_nvcsw) != usage.ru_nvcsw;
}

bool isIdle(Thread& thread, Ticks gap, Ticks spun) {
  const double nanos = static_cast<double>(gap) * thread.meter.nanosPerTick(state->clock);
  // A loop that has done nothing but poll has been interrupted.
  if (spun > gap && nanos < kLongestInterruptNanos) return true;
  if (nanos < kShortestSleepNanos || nanos > kLongestSleepNanos) return false;
  const double onCpu = nanos - static_cast<double>(thread.meter.nanosOffCpu());
  if (onCpu > nanos * 0.75) return false;
  // The next gap needs a fresh reading of the meter.
  thread.meterDueAt = 0;
  thread.dueAt.set(0);
  return (hasSlept(thread) || spun > kLongestBusyGap) &&
         onCpu < std::max(kSleepCostNanos, nanos / 10);
}

}  // namespace

bool wasIdleSincePoll(Thread& thread, Ticks now) {
  const Ticks gap = now - thread.failedPollAt;
  if (gap < kLongestBusyGap) return true;
  const Ticks polled = thread.pollingTicks.get();
  const bool idle = isIdle(thread, gap, polled - thread.pollingAtLongGap);
  thread.pollingAtLongGap = polled + (idle ? gap : 0);
  return idle;
}

void recorder::allowUntimedPolls(ThreadCounters* counters) {
  auto& thread = static_cast<Thread&>(*counters);
  const RecentCall& recent = thread.recent[thread.function.get()];
  if (thread.failedPollAt < thread.timesPollsUntil || thread.slowPath.get() != 0 ||
      recent.bucketWidth == 0 || recent.leastBytes != 0 || recent.place != placeOf(thread, 0))
    return;
  // The loop's pace, with the clock's cost in it unless the last run has shown it.
  PollingPace& pace = thread.pace;
  if (thread.mpiCalls.get() != pace.validAtCalls) {
    const int64_t polls = thread.mpiCalls.get() - pace.calls;
    const bool isKnown = polls == kTimedPollsInRow;
    pace.ticks = (thread.failedPollAt - pace.at) / std::max<int64_t>(polls, 1) + 1;
    pace.inMpi = (thread.mpiTicks.get() - thread.pollingTicks.get() - pace.mpiTicks) /
                 std::max<int64_t>(polls, 1);
    pace.at = thread.failedPollAt;
    pace.calls = thread.mpiCalls.get();
    pace.mpiTicks = thread.mpiTicks.get() - thread.pollingTicks.get();
    if (!isKnown || pace.ticks > kLongestBusyGap) return;
  }
  // No sample or reading may fall into the run.
  const auto room = static_cast<int32_t>(std::clamp<Ticks>(
      (thread.dueAt.get() - thread.failedPollAt) / pace.ticks, 0, kMostUntimedPolls));
  thread.untimed = {room, room, static_cast<int32_t>(thread.function.get()), recent.counters};
}

bool endUntimedPolls(Thread& thread, Ticks now) {
  UntimedPolls& untimed = thread.untimed;
  PollingPace& pace = thread.pace;
  const int64_t polls = untimed.granted - untimed.left;
  const bool isWhole = untimed.left == 0;
  untimed.left = 0;
  untimed.granted = 0;
  const Ticks passed = now - thread.failedPollAt;
  const Ticks expected = polls * pace.ticks;
  const bool keptPace = passed < expected + expected / 4 + kLongestBusyGap;
  const Ticks ticks = keptPace && isWhole ? passed : std::min(passed, expected);
  const Ticks betweenPolls = std::max<Ticks>(ticks - polls * pace.inMpi, 0);
  untimed.row->ticks.add(ticks);
  thread.mpiTicks.add(ticks);
  thread.pollingTicks.add(betweenPolls);
  thread.changeExtra().untimedPolls += polls;
  thread.failedPollAt += ticks;
  if (keptPace && isWhole) {
    pace.ticks = passed / polls + 1;
    pace.validAtCalls = thread.mpiCalls.get() + 1;
  }
  const double gap = static_cast<double>(passed - ticks) * thread.meter.nanosPerTick(state->clock);
  if (gap > kLongestInterruptNanos)
    thread.timesPollsUntil = now + kTimedAfterLongGap * (passed - ticks);
  return keptPace;
}

void endPolling(Thread& thread) {
  if (thread.untimed.granted != 0) endUntimedPolls(thread, state->clock.now());
  thread.failedPollAt = 0;
}

void recorder::timeUntimedPoll(ThreadCounters* counters) {
  auto& thread = static_cast<Thread&>(*counters);
  const auto function = static_cast<int>(thread.function.get());
  thread.enteredAt.set(0);
  // It takes the clock's reading for the start of this poll.
  if (enterAnyCall(function, CallKind::kPoll) != nullptr) return;
  thread.forgetPolling();
  thread.beginCall(function, state->clock.now());
}

}  // namespace rankgauge
