#include "recorder/clock.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace rankgauge {
namespace {

// A reading is good to about 20 ns, which over this span is four parts in a million.
constexpr int64_t kShortestCalibration = 5000000;
constexpr int kAttempts = 8;

bool counterIsInvariant() {
#ifdef __x86_64__
  constexpr unsigned kPowerManagementLeaf = 0x80000007;
  constexpr unsigned kInvariantTsc = 1U << 8U;
  unsigned unused = 0;
  unsigned features = 0;
  return __get_cpuid(kPowerManagementLeaf, &unused, &unused, &unused, &features) != 0 &&
         (features & kInvariantTsc) != 0;
#else
  return false;
#endif
}

// The kernel removes the TSC from this list when it finds the cores out of sync.
bool kernelTrustsCounter() {
  const int file = open("/sys/devices/system/clocksource/clocksource0/available_clocksource",
                        O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  char sources[256] = {};
  const bool known = read(file, sources, sizeof sources - 1) > 0;
  close(file);
  return known && (strstr(sources, "tsc ") == sources || strstr(sources, " tsc ") != nullptr);
}

}  // namespace

void Clock::start() {
  const char* setting = getenv("RANKGAUGE_CLOCK");
  const bool refused = setting != nullptr && strcasecmp(setting, "monotonic") == 0;
  usesCounter_ = !refused && counterIsInvariant() && kernelTrustsCounter();
  nanosPerTick_ = usesCounter_ ? 0 : 1;
  origin_ = correlate(kAttempts, monotonicNanos);
  // Two readings, and the counting, which `bench overhead` shows to take about as long as one.
  constexpr int kReadings = 16;
  costOfInterval_ = INT32_MAX;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const Ticks first = now();
    Ticks last = first;
    for (int reading = 0; reading < kReadings; ++reading) last = now();
    costOfInterval_ =
        static_cast<int32_t>(std::min<Ticks>(costOfInterval_, 3 * (last - first) / kReadings));
  }
}

int64_t Clock::nanos(Ticks ticks) {
  while (nanosPerTick_ == 0) {
    const Reading end = correlate(kAttempts, monotonicNanos);
    if (end.nanos - origin_.nanos >= kShortestCalibration) nanosPerTick_ = nanosPerTickUntil(end);
  }
  return llround(static_cast<double>(ticks) * nanosPerTick_);
}

}  // namespace rankgauge
