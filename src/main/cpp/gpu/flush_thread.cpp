#include "gpu/flush_thread.h"

#include <pthread.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "base/cuda_driver.h"
#include "base/signals.h"
#include "gpu/tracing.h"
#include "recorder/devices.h"

namespace rankgauge::gpu::flush_thread {
namespace {

constexpr int64_t kSecond = 1000000000;
constexpr int64_t kPeriod = kSecond / 4;
constexpr int64_t kTimeout = 5 * kSecond;

// pthread types have no destructors, which matters because the thread may be waiting while the
// process exits.
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
int64_t flushesRequested;
int64_t flushesDone;
bool wantsAll;
bool exiting;
// The child of a fork has no such thread.
std::atomic<pid_t> owner;

timespec after(int64_t nanos) {
  const int64_t then = nanosOf(CLOCK_REALTIME) + nanos;
  return {then / kSecond, then % kSecond};
}

void identifyDevices() {
  for (int device = deviceWithoutId(); device >= 0; device = deviceWithoutId()) {
    int64_t high = 0;
    int64_t low = 0;
    if (!cuda_driver::readUuid(device, high, low)) return setGpuProblem(GpuProblem::kRefused);
    identifyDevice(device, high, low);
  }
}

void* flushLoop(void* /*unused*/) {
  pthread_mutex_lock(&mutex);
  for (bool last = false; !last;) {
    const timespec due = after(kPeriod);
    while (flushesDone == flushesRequested && pthread_cond_timedwait(&changed, &mutex, &due) == 0) {
    }
    const int64_t round = flushesRequested;
    const bool all = std::exchange(wantsAll, false);
    last = exiting;
    pthread_mutex_unlock(&mutex);
    identifyDevices();
    tracing::flush(all);
    // A record may be the first sign of its device.
    identifyDevices();
    pthread_mutex_lock(&mutex);
    flushesDone = round;
    pthread_cond_broadcast(&changed);
  }
  pthread_mutex_unlock(&mutex);
  return nullptr;
}

void awaitFlush(bool all, bool last) {
  if (owner != getpid()) return;
  const timespec deadline = after(kTimeout);
  if (pthread_mutex_timedlock(&mutex, &deadline) != 0) return;
  bool made = true;
  if (!exiting) {
    exiting = last;
    wantsAll = wantsAll || all;
    const int64_t round = ++flushesRequested;
    pthread_cond_broadcast(&changed);
    while (flushesDone < round && pthread_cond_timedwait(&changed, &mutex, &deadline) == 0) {
    }
    made = flushesDone >= round;
  }
  pthread_mutex_unlock(&mutex);
  if (!made && !last) setGpuProblem(GpuProblem::kLostRecords);
}

void start() {
  if (!startDetachedThread(flushLoop)) return setGpuProblem(GpuProblem::kLostRecords);
  owner = getpid();
  // A device is open by now, so this runs before the handlers that shut the driver and CUPTI down.
  atexit([] { awaitFlush(true, true); });
}

}  // namespace

void wake() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start);
  pthread_mutex_lock(&mutex);
  ++flushesRequested;
  pthread_cond_broadcast(&changed);
  pthread_mutex_unlock(&mutex);
}

void fetch(bool all) { awaitFlush(all, false); }

}  // namespace rankgauge::gpu::flush_thread
