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

constexpr int kMostUntimedPolls = 128;
// A long gap in a run of untimed polls may have lain inside one. Timing all polls for so many times
// as long keeps that error below 2%.
constexpr Ticks kTimedAfterLongGap = 50;

// Since the last call. Losing the CPU to another thread is no sleep.
int64_t countSleeps(Thread& thread) {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  thread.sleepsCountedAt = thread.failedPollAt;
  return usage.ru_nvcsw - std::exchange(thread.sleeps, usage.ru_nvcsw);
}

// After untimed polls, `gap` stands for up to `gaps` of them.
bool isIdle(Thread& thread, Ticks gap, int64_t gaps, Ticks spun) {
  const double nanos = static_cast<double>(gap) * thread.meter.nanosPerTick(state->clock);
  // A loop that has done nothing but poll has been interrupted.
  if (spun > gap && nanos < kLongestInterruptNanos) return true;
  if (nanos < kShortestSleepNanos || nanos > kLongestSleepNanos * static_cast<double>(gaps))
    return false;
  const double onCpu = nanos - static_cast<double>(thread.meter.nanosOffCpu());
  if (onCpu > nanos * 0.75) return false;
  // The next gap needs a fresh reading of the meter.
  thread.meterDueAt = 0;
  thread.dueAt.set(0);
  const int64_t sleeps = countSleeps(thread);
  const auto pieces = static_cast<double>(std::clamp<int64_t>(sleeps, 1, gaps));
  return (sleeps > 0 || spun > kLongestBusyGap) && nanos <= kLongestSleepNanos * pieces &&
         onCpu < std::max(kSleepCostNanos * pieces, nanos / 10);
}

}  // namespace

bool wasIdleSincePoll(Thread& thread, Ticks now, int64_t untimedPolls) {
  const Ticks gap = now - thread.failedPollAt;
  if (gap < kLongestBusyGap) return true;
  const Ticks polled = thread.pollingTicks.get();
  const bool idle = isIdle(thread, gap, untimedPolls + 1, polled - thread.pollingAtLongGap);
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
    pace.shareBetween = static_cast<double>(thread.pollingTicks.get() - pace.pollingTicks) /
                        static_cast<double>(std::max<Ticks>(thread.failedPollAt - pace.at, 1));
    pace.at = thread.failedPollAt;
    pace.calls = thread.mpiCalls.get();
    pace.pollingTicks = thread.pollingTicks.get();
    if (!isKnown || pace.ticks > kLongestBusyGap) return;
  }
  // A loop may go on to sleep between its polls, and earlier sleeps must not count then.
  if (thread.failedPollAt - thread.sleepsCountedAt > 1000 * kLongestBusyGap) countSleeps(thread);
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
  untimed.row->ticks.add(ticks);
  thread.mpiTicks.add(ticks);
  thread.pollingTicks.add(static_cast<Ticks>(static_cast<double>(ticks) * pace.shareBetween));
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
