#include "gpu/flush_thread.h"

#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <utility>

#include "base/cuda_driver.h"
#include "gpu/tracing.h"
#include "recorder/devices.h"

namespace rankgauge::gpu::flush_thread {
namespace {

constexpr int64_t kSecond = 1000000000;
constexpr int64_t kPeriod = kSecond / 4;
constexpr int64_t kPatience = 5 * kSecond;

// Of pthreads, since these must have no destructors: the thread may wait while the process exits.
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
int64_t roundsAsked;
int64_t roundsMade;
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

void* makeRounds(void* /*unused*/) {
  pthread_mutex_lock(&mutex);
  for (bool last = false; !last;) {
    const timespec due = after(kPeriod);
    while (roundsMade == roundsAsked && pthread_cond_timedwait(&changed, &mutex, &due) == 0) {
    }
    const int64_t round = roundsAsked;
    const bool all = std::exchange(wantsAll, false);
    last = exiting;
    pthread_mutex_unlock(&mutex);
    identifyDevices();
    tracing::flush(all);
    // A record may be the first sign of its device.
    identifyDevices();
    pthread_mutex_lock(&mutex);
    roundsMade = round;
    pthread_cond_broadcast(&changed);
  }
  pthread_mutex_unlock(&mutex);
  return nullptr;
}

void awaitRound(bool all, bool last) {
  if (owner != getpid()) return;
  const timespec deadline = after(kPatience);
  if (pthread_mutex_timedlock(&mutex, &deadline) != 0) return;
  bool made = true;
  if (!exiting) {
    exiting = last;
    wantsAll = wantsAll || all;
    const int64_t round = ++roundsAsked;
    pthread_cond_broadcast(&changed);
    while (roundsMade < round && pthread_cond_timedwait(&changed, &mutex, &deadline) == 0) {
    }
    made = roundsMade >= round;
  }
  pthread_mutex_unlock(&mutex);
  if (!made && !last) setGpuProblem(GpuProblem::kLostRecords);
}

void start() {
  sigset_t all;
  sigset_t own;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &own);
  pthread_t thread{};
  const bool started = pthread_create(&thread, nullptr, makeRounds, nullptr) == 0;
  pthread_sigmask(SIG_SETMASK, &own, nullptr);
  if (!started) return setGpuProblem(GpuProblem::kLostRecords);
  pthread_detach(thread);
  owner = getpid();
  // A device is open by now, so this runs before the handlers that shut the driver and CUPTI down.
  atexit([] { awaitRound(true, true); });
}

}  // namespace

void wake() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start);
  pthread_mutex_lock(&mutex);
  ++roundsAsked;
  pthread_cond_broadcast(&changed);
  pthread_mutex_unlock(&mutex);
}

void fetch(bool all) { awaitRound(all, false); }

}  // namespace rankgauge::gpu::flush_thread
