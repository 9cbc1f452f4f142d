#include "recorder/meter.h"

#include <linux/perf_event.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace rankgauge {
namespace {

// About 0.2 and 2 ms of a processor's counter.
constexpr Ticks kShortestPeriod = 500000;
constexpr Ticks kLongestPeriod = 5000000;
constexpr Ticks kPeriodOverCost = 500;
// About 20 us.
constexpr Ticks kLeastSleep = 50000;

bool countersAre(const char* mode) {
  const char* setting = getenv("RANKGAUGE_COUNTERS");
  return setting != nullptr && strcasecmp(setting, mode) == 0;
}

int openEvent(uint64_t event, int group) {
  perf_event_attr wanted{};
  wanted.size = sizeof wanted;
  wanted.type = PERF_TYPE_HARDWARE;
  wanted.config = event;
  wanted.read_format =
      PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  // All that the usual perf_event_paranoid of 2 grants.
  wanted.exclude_kernel = 1;
  wanted.exclude_hv = 1;
  const auto file =
      static_cast<int>(syscall(SYS_perf_event_open, &wanted, 0, -1, group, PERF_FLAG_FD_CLOEXEC));
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  if (file < 0 || static_cast<rlim_t>(file) < files.rlim_cur / 2) return file;
  // The upper half of the descriptor limit is left to the program.
  close(file);
  return -1;
}

template <class Number>
double real(Number value) {
  return static_cast<double>(value);
}

}  // namespace

void Meter::start() {
  files_[0] = countersAre("off") ? -1 : openEvent(PERF_COUNT_HW_CPU_CYCLES, -1);
  files_[1] = files_[0] < 0 ? -1 : openEvent(PERF_COUNT_HW_INSTRUCTIONS, files_[0]);
  if (files_[1] < 0 && files_[0] >= 0) {
    ::close(files_[0]);
    files_[0] = -1;
  }
  exact_ = files_[0] >= 0 && countersAre("exact");
  started_ = true;
}

void Meter::close() {
  if (started_ && files_[0] >= 0) {
    ::close(files_[1]);
    ::close(files_[0]);
  }
  *this = {};
}

Ticks Meter::read(const Clock& clock, Ticks now, Ticks notUseful, Progress& totals) {
  const bool first = !started_;
  if (first) start();
  Reading next{now, notUseful, monotonicNanos(), nanosOf(CLOCK_THREAD_CPUTIME_ID), {}};
  if (files_[0] >= 0 && ::read(files_[0], &next.events, sizeof next.events) < 0) {
    next.events = last_.events;
  }
  if (!first) addDifference(next, totals);
  last_ = next;
  period_ = std::clamp((clock.now() - now) * kPeriodOverCost, kShortestPeriod, kLongestPeriod);
  return exact_ ? 0 : now + period_;
}

std::pair<int64_t, int64_t> Meter::takeSwitches() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return {usage.ru_nvcsw - std::exchange(sleeps_, usage.ru_nvcsw),
          usage.ru_nivcsw - std::exchange(preemptions_, usage.ru_nivcsw)};
}

void Meter::addDifference(const Reading& next, Progress& totals) {
  const Ticks window = next.ticks - last_.ticks;
  const Ticks useful = window - (next.notUseful - last_.notUseful);
  if (next.nanos <= last_.nanos) return;
  const double onCpu =
      real(next.cpuNanos - last_.cpuNanos) * real(window) / real(next.nanos - last_.nanos);
  const Ticks offCpu = window - static_cast<Ticks>(onCpu);
  const auto [sleeps, preemptions] =
      offCpu > kLeastSleep ? takeSwitches() : std::pair<int64_t, int64_t>();
  lastPreemption_ = offCpu > kLeastPreemption && preemptions > 0 && sleeps == 0 ? offCpu : 0;
  if (sleeps > 0 && preemptions == 0 && offCpu > useful + kLeastPreemption) sleepsInCalls_ = true;
  if (useful <= 0) return;
  // Most MPIs spin, so a sleep is the program's. Otherwise only what the calls cannot hold is sure.
  const Ticks descheduled = sleeps > 0 && !sleepsInCalls_ ? std::min(offCpu, useful)
                            : offCpu > kLeastSleep ? std::max<Ticks>(offCpu - (window - useful), 0)
                                                   : 0;
  totals.descheduled += descheduled;
  totals.preempted += lastPreemption_ > 0 ? descheduled : 0;

  const uint64_t running = next.events.running - last_.events.running;
  if (running == 0) return;
  // Scales for multiplexing, which the kernel uses when there are more events than counters.
  const double scale = real(next.events.enabled - last_.events.enabled) / real(running) *
                       real(useful) / std::max(real(useful), exact_ ? 0 : onCpu);
  totals.cycles += static_cast<int64_t>(scale * real(next.events.cycles - last_.events.cycles));
  totals.instructions +=
      static_cast<int64_t>(scale * real(next.events.instructions - last_.events.instructions));
}

}  // namespace rankgauge
