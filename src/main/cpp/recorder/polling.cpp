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

}  // namespace rankgauge
