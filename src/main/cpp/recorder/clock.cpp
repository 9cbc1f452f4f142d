#include "recorder/clock.h"

#include <fcntl.h>
#include <unistd.h>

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

// The kernel drops the counter from this list when it finds the cores out of step.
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
  origin_ = readBoth();
}

int64_t Clock::nanos(Ticks ticks) {
  while (nanosPerTick_ == 0) {
    const Reading end = readBoth();
    if (end.nanos - origin_.nanos >= kShortestCalibration) {
      nanosPerTick_ = static_cast<double>(end.nanos - origin_.nanos) /
                      static_cast<double>(end.ticks - origin_.ticks);
    }
  }
  return llround(static_cast<double>(ticks) * nanosPerTick_);
}

// Keeps the tightest of a few attempts, since any one may be interrupted.
Clock::Reading Clock::readBoth() const {
  Reading best{};
  Ticks narrowest = INT64_MAX;
  for (int attempt = 0; attempt < 8; ++attempt) {
    const Ticks before = now();
    const int64_t nanos = monotonicNanos();
    const Ticks width = now() - before;
    if (width < narrowest) {
      narrowest = width;
      best = {before + width / 2, nanos};
    }
  }
  return best;
}

}  // namespace rankgauge
