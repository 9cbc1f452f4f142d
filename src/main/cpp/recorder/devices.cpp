#include "recorder/devices.h"

namespace rankgauge {
namespace {

constexpr int kFewestSpans = 32;
constexpr int kMaxSpans = 16384;
constexpr int kGrowth = 8;
constexpr size_t kMaxBytesOfGrowth = size_t{32} << 20U;

// Lets a coverage grow rather than lose detail. False if it has no memory at all.
bool ensureCapacity(Coverage& coverage) {
  if (!coverage.isFull() || coverage.capacity() == kMaxSpans) return true;
  const bool first = coverage.capacity() == 0;
  const int capacity = first ? kFewestSpans : coverage.capacity() * kGrowth;
  const size_t growth = first ? 0 : capacity * sizeof(Span);
  if (state->gpus.bytesOfGrowth + growth > kMaxBytesOfGrowth) return true;
  Span* memory = state->arena.allocate<Span>(capacity);
  if (memory != nullptr) {
    coverage.moveTo(memory, capacity);
    state->gpus.bytesOfGrowth += growth;
  } else if (first) {
    state->gpus.overflowed = true;
  }
  return coverage.capacity() > 0;
}

// Batches newly covered device time, so that each region is visited once per batch.
class DeviceTimeBatch {
 public:
  explicit DeviceTimeBatch(Ticks now) : now_(now) {}

  void add(int device, Ticks DeviceTicks::*sum, const Span& span) {
    if (count_ == kCapacity) flush();
    gains_[count_++] = {device, sum, span};
    earliest_ = std::min(earliest_, span.start);
  }

  void flush() {
    for (int id = 0; id < state->regionCount; ++id) {
      Region& region = *state->regions[id];
      if (region.timedVisits > 0 || region.openIntervals.reachesPast(earliest_))
        addToRegion(region);
    }
    count_ = 0;
    earliest_ = INT64_MAX;
  }

 private:
  static constexpr int kCapacity = 128;

  struct Gain {
    int device;
    Ticks DeviceTicks::*sum;
    Span span;
  };

  void addToRegion(Region& region) const {
    if (region.devices == nullptr) region.devices = state->arena.allocate<DeviceTicks>(kMaxDevices);
    if (region.devices == nullptr) {
      state->gpus.overflowed = true;
      return;
    }
    const Ticks openSince = region.timedVisits > 0 ? region.timedSince : now_;
    for (int i = 0; i < count_; ++i) {
      const Gain& gain = gains_[i];
      region.devices[gain.device].*gain.sum +=
          region.openIntervals.overlap(gain.span) + gain.span.coveredWithin(openSince, now_);
    }
  }

  Ticks now_;
  Ticks earliest_ = INT64_MAX;
  int count_ = 0;
  Gain gains_[kCapacity]{};
};

}  // namespace

void expectDeviceWork() {
  const Guard guard;
  state->gpus.expectsWork = true;
}

void openDevice(int device) {
  const Guard guard;
  state->gpus.devices[device].open = true;
  state->gpus.expectsWork = true;
}

int deviceWithoutId() {
  const Guard guard;
  for (int device = 0; device < kMaxDevices; ++device) {
    if (state->gpus.devices[device].open && !state->gpus.devices[device].hasId) return device;
  }
  return -1;
}

void identifyDevice(int device, int64_t idHigh, int64_t idLow) {
  const Guard guard;
  Device& known = state->gpus.devices[device];
  known.idHigh = idHigh;
  known.idLow = idLow;
  known.hasId = true;
}

void addDeviceWork(const DeviceWork* work, int count) {
  const Guard guard;
  const Ticks now = state->clock.now();
  DeviceTimeBatch gains(now);
  for (const DeviceWork* one = work; one != work + count; ++one) {
    const auto cover = [&](Coverage& coverage, Ticks DeviceTicks::*sum) {
      if (!ensureCapacity(coverage)) return;
      coverage.add(one->start, std::min(one->end, now),
                   [&](const Span& span) { gains.add(one->device, sum, span); });
    };
    Device& device = state->gpus.devices[one->device];
    if (one->isUseful) cover(device.kernels, &DeviceTicks::kernels);
    cover(device.active, &DeviceTicks::active);
  }
  gains.flush();
}

double ticksPerNanosecond() {
  constexpr Ticks kMany = Ticks{1} << 40U;
  const Guard guard;
  return static_cast<double>(kMany) / static_cast<double>(state->clock.nanos(kMany));
}

void setGpuProblem(GpuProblem problem) {
  const Guard guard;
  state->gpus.problem = problem;
}

int readDevices(int id, DeviceRecord* devices) {
  const Guard guard;
  const Region& region = *state->regions[id];
  if (!state->gpus.expectsWork || region.sums.mostThreads == 0) return 0;
  int count = 0;
  for (int ordinal = 0; ordinal < kMaxDevices; ++ordinal) {
    const Device& device = state->gpus.devices[ordinal];
    if (!device.hasId) continue;
    const DeviceTicks ticks = region.devices == nullptr ? DeviceTicks{} : region.devices[ordinal];
    const Ticks copies = std::max<Ticks>(ticks.active - ticks.kernels, 0);
    devices[count++] = {device.idHigh, device.idLow, state->clock.nanos(ticks.kernels),
                        state->clock.nanos(copies)};
  }
  return count;
}

void recordOpenInterval(Region& region, Ticks now) {
  if (ensureCapacity(region.openIntervals))
    region.openIntervals.add(region.timedSince, now, [](const Span&) {});
}

void forgetDeviceTimes(Region& region) {
  region.openIntervals.clear();
  if (region.devices != nullptr) std::fill_n(region.devices, kMaxDevices, DeviceTicks{});
}

}  // namespace rankgauge
