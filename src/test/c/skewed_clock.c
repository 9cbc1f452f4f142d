// Preloaded, it shifts the wall clock of the host "second" by SKEW_SECONDS, and lets both of its
// clocks gain SKEW_PPM from the moment SKEW_FROM. Shifting the monotonic clock would break
// time-outs.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int (*real_clock)(clockid_t, struct timespec*);
static int64_t shift, monotonic_from, wall_from;
static double gain;

static int64_t read_clock(clockid_t clock) {
  struct timespec time;
  real_clock(clock, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void start(void) {
  real_clock = dlsym(RTLD_NEXT, "clock_gettime");
  char host[64] = "";
  const char* seconds = getenv("SKEW_SECONDS");
  const char* ppm = getenv("SKEW_PPM");
  const char* from = getenv("SKEW_FROM");
  gethostname(host, sizeof host - 1);
  if (strcmp(host, "second") != 0 || seconds == NULL || ppm == NULL || from == NULL) return;
  shift = (int64_t)(strtod(seconds, NULL) * 1e9);
  gain = strtod(ppm, NULL) / 1e6;
  wall_from = strtoll(from, NULL, 10) * 1000000000;
  monotonic_from = wall_from - read_clock(CLOCK_REALTIME) + read_clock(CLOCK_MONOTONIC);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
int clock_gettime(clockid_t clock, struct timespec* time) {
  if (real_clock == NULL) start();
  if (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC) return real_clock(clock, time);
  int64_t nanos = read_clock(clock);
  const int64_t from = clock == CLOCK_REALTIME ? wall_from : monotonic_from;
  nanos += (clock == CLOCK_REALTIME ? shift : 0) + (int64_t)(gain * (double)(nanos - from));
  time->tv_sec = nanos / 1000000000;
  time->tv_nsec = nanos % 1000000000;
  return 0;
}
