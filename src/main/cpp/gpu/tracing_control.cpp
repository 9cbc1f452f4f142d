#include "gpu/tracing_control.h"

#include <cstdlib>
#include <cstring>
#include <mutex>

#include "base/cuda_driver.h"
#include "gpu/flush_thread.h"
#include "gpu/tracing.h"
#include "recorder/devices.h"

namespace rankgauge::gpu {
namespace {

// A flag rather than a lock: subscribing may start the driver, which then calls injectTracing.
std::atomic<bool> tried;
std::atomic<GpuProblem> obstacle{GpuProblem::kNotReached};
std::atomic<bool> seen[kMaxDevices];

std::mutex switching;
bool suspended;

bool isSwitchedOff() {
  const char* setting = getenv("RANKGAUGE_GPU");
  return setting != nullptr && strcasecmp(setting, "off") == 0;
}

// Whom the driver will call as it starts.
enum class Injected : uint8_t { kNobody, kRankgauge, kOtherTool };

Injected injected() {
  const char* path = getenv("CUDA_INJECTION64_PATH");
  if (path == nullptr || *path == '\0' || strcmp(path, "none") == 0) return Injected::kNobody;
  return strstr(path, "librankgauge_injection.so") != nullptr ? Injected::kRankgauge
                                                              : Injected::kOtherTool;
}

// CUPTI has one subscriber, and another injected tool claims it only when CUDA starts. Without any
// injection nothing signals CUDA's start, so tracing must be ready beforehand.
bool shouldSubscribeNow() {
  switch (injected()) {
    case Injected::kNobody:
      return cuda_driver::load();
    case Injected::kRankgauge:
      return cuda_driver::deviceCount() > 0;
    default:
      return false;
  }
}

void noteDevice(int ordinal) {
  if (seen[ordinal] || seen[ordinal].exchange(true)) return;
  openDevice(ordinal);
  flush_thread::wake();
}

void noteOpenDevices() {
  const int64_t count = std::min<int64_t>(cuda_driver::deviceCount(), kMaxDevices);
  // A context that is not primary shows only in its first record.
  if (count > 0) expectDeviceWork();
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    if (cuda_driver::hasPrimaryContext(ordinal)) noteDevice(ordinal);
  }
}

}  // namespace

void injectTracing() noexcept {
  if (isSwitchedOff() || !prepare() || tried.exchange(true)) return;
  obstacle = tracing::subscribe(noteDevice, false);
  if (obstacle != GpuProblem::kNone) setGpuProblem(obstacle);
}

void watchGpus() noexcept {
  if (isSwitchedOff() || !prepare()) return;
  const std::lock_guard<std::mutex> lock(switching);
  if (!tried && shouldSubscribeNow() && !tried.exchange(true)) {
    obstacle = tracing::subscribe(noteDevice, cuda_driver::deviceCount() > 0);
  }
  if (obstacle != GpuProblem::kNone) return;
  if (suspended && !tracing::enable(true)) setGpuProblem(GpuProblem::kRefused);
  suspended = false;
  noteOpenDevices();
}

void unwatchGpus() noexcept {
  const std::lock_guard<std::mutex> lock(switching);
  if (obstacle != GpuProblem::kNone || suspended || recorder::measuring) return;
  // The probe may be yet to begin its own measurement.
  if (getenv("RANKGAUGE_OUTPUT") != nullptr) return;
  tracing::enable(false);
  suspended = true;
}

void flushGpus(bool last) noexcept {
  if (obstacle == GpuProblem::kNone) return flush_thread::fetch(last);
  // It is no problem for a program that has not started CUDA.
  if (isSwitchedOff() || !prepare() || cuda_driver::deviceCount() == 0) return;
  setGpuProblem(injected() == Injected::kOtherTool ? GpuProblem::kOtherTool : obstacle.load());
}

}  // namespace rankgauge::gpu
