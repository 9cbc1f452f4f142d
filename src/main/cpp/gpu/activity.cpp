#include "gpu/activity.h"

#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "base/text.h"
#include "recorder/devices.h"

namespace rankgauge::gpu::activity {
namespace {

// A record enters a buffer when its work is queued, and CUPTI keeps the buffer until all of its
// work has finished; a forced flush would lose the unfinished work. So a buffer starts with space
// for one record, and grows only with the number of records since the last flush.
constexpr size_t kRecordsPerGrowth = 32;
constexpr size_t kMaxRecordsInBuffer = 64;
constexpr size_t kBytesPerRecord = 256;
constexpr size_t kSpareBytes = 4096;
constexpr size_t kMaxBytesInUse = size_t{64} << 20U;
constexpr int kBatchSize = 64;
constexpr int64_t kRecordsPerToleratedLoss = 100;

void (*reportDevice)(int ordinal);
std::atomic<size_t> bytesInUse;
std::atomic<size_t> recordsSinceFlush;
std::atomic<bool> takingUnfinished;
std::atomic<int64_t> recordsRead;
std::atomic<int64_t> recordsLost;

struct Entry {
  uint32_t device;
  bool isUseful;
  uint64_t start;
  uint64_t end;
};

template <class Record>
Entry entryOf(const CUpti_Activity* any, bool isUseful) {
  const auto* record = reinterpret_cast<const Record*>(any);
  return {record->deviceId, isUseful, record->start, record->end};
}

// NCCL's kernels move data, and spin until their peers come. Their names are like ncclKernel_...,
// ncclDevKernel_... and ncclSymDevKernel_..., with C++'s mangling or without.
bool isOfNccl(const char* symbol) {
  if (symbol == nullptr) return false;
  std::string_view name = symbol;
  if (startsWith(name, "_Z")) {
    char* start = nullptr;
    const size_t length = strtoul(symbol + 2, &start, 10);
    name = std::string_view(start).substr(0, length);
  }
  return startsWith(name, "nccl") && name.find("Kernel") != std::string_view::npos;
}

#if CUPTI_API_VERSION >= 130000
template <class Old, class New>
constexpr bool kAgree = offsetof(Old, start) == offsetof(New, start) &&
                        offsetof(Old, end) == offsetof(New, end) &&
                        offsetof(Old, deviceId) == offsetof(New, deviceId);
static_assert(kAgree<CUpti_ActivityKernel4, CUpti_ActivityKernel10>);
static_assert(offsetof(CUpti_ActivityKernel4, name) == offsetof(CUpti_ActivityKernel10, name));
static_assert(kAgree<CUpti_ActivityGraphTrace, CUpti_ActivityGraphTrace2>);
static_assert(kAgree<CUpti_ActivityMemcpy, CUpti_ActivityMemcpy6>);
static_assert(kAgree<CUpti_ActivityMemcpyPtoP, CUpti_ActivityMemcpyPtoP4>);
static_assert(kAgree<CUpti_ActivityMemset, CUpti_ActivityMemset4>);
#endif

// CUPTI writes the newest record version that it knows. Up to CUDA 13, every version has these
// fields at the same offsets as the structs named here, which all toolkits since CUDA 11 declare.
std::optional<Entry> entryOf(const CUpti_Activity* record) {
  switch (record->kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
      return entryOf<CUpti_ActivityKernel4>(
          record, !isOfNccl(reinterpret_cast<const CUpti_ActivityKernel4*>(record)->name));
#ifdef RANKGAUGE_DEVICE_GRAPHS
    case CUPTI_ACTIVITY_KIND_GRAPH_TRACE:
      return entryOf<CUpti_ActivityGraphTrace>(record, true);
    case CUPTI_ACTIVITY_KIND_DEVICE_GRAPH_TRACE:
      return entryOf<CUpti_ActivityDeviceGraphTrace>(record, true);
#endif
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      return entryOf<CUpti_ActivityMemcpy>(record, false);
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
      return entryOf<CUpti_ActivityMemcpyPtoP>(record, false);
    case CUPTI_ACTIVITY_KIND_MEMSET:
      return entryOf<CUpti_ActivityMemset>(record, false);
    default:
      return std::nullopt;
  }
}

// Converts CUPTI's timestamps. They come from the wall clock, which drifts and jumps, so each
// buffer gets a new reference point.
class ClockBridge {
 public:
  Ticks ticksAt(uint64_t nanos) const {
    const auto later = static_cast<int64_t>(nanos - origin_.nanos);
    return origin_.ticks + llround(static_cast<double>(later) * ticksPerNano_);
  }

 private:
  double ticksPerNano_ = ticksPerNanosecond();
  Clock::Reading origin_ = state->clock.correlate(4, [] {
    uint64_t nanos = 0;
    cupti.GetTimestamp(&nanos);
    return static_cast<int64_t>(nanos);
  });
};

void readBuffer(uint8_t* buffer, size_t size) {
  const ClockBridge clock;
  DeviceWork batch[kBatchSize];
  int count = 0;
  CUpti_Activity* record = nullptr;
  while (cupti.ActivityGetNextRecord(buffer, size, &record) == CUPTI_SUCCESS) {
    const std::optional<Entry> entry = entryOf(record);
    if (!entry) continue;
    ++recordsRead;
    if (entry->start == CUPTI_TIMESTAMP_UNKNOWN || entry->end < entry->start ||
        entry->device >= kMaxDevices) {
      if (!takingUnfinished) ++recordsLost;
      continue;
    }
    const auto device = static_cast<int>(entry->device);
    reportDevice(device);
    batch[count++] = {device, entry->isUseful, clock.ticksAt(entry->start),
                      clock.ticksAt(entry->end)};
    if (count == kBatchSize) {
      addDeviceWork(batch, count);
      count = 0;
    }
  }
  addDeviceWork(batch, count);
}

void CUPTIAPI onBufferRequested(uint8_t** buffer, size_t* size, size_t* mostRecords) {
  *mostRecords = std::min(1 + recordsSinceFlush / kRecordsPerGrowth, kMaxRecordsInBuffer);
  recordsSinceFlush += *mostRecords;
  const size_t bytes = *mostRecords * kBytesPerRecord + kSpareBytes;
  *buffer = bytesInUse < kMaxBytesInUse ? static_cast<uint8_t*>(malloc(bytes)) : nullptr;
  *size = *buffer == nullptr ? 0 : bytes;
  bytesInUse += *size;
}

void CUPTIAPI onBufferCompleted(CUcontext /*context*/, uint32_t /*stream*/, uint8_t* buffer,
                                size_t size, size_t validSize) {
  if (buffer == nullptr) return;
  if (validSize > 0) readBuffer(buffer, validSize);
  free(buffer);
  bytesInUse -= size;
}

}  // namespace

bool supplyBuffers(void (*onDevice)(int ordinal)) {
  reportDevice = onDevice;
  return cupti.ActivityRegisterCallbacks(onBufferRequested, onBufferCompleted) == CUPTI_SUCCESS;
}

void flush(bool all) {
  recordsSinceFlush = 0;
  if (all) takingUnfinished = true;
  cupti.ActivityFlushAll(all ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
  if (all) takingUnfinished = false;
  size_t dropped = 0;
  if (cupti.ActivityGetNumDroppedRecords(nullptr, 0, &dropped) == CUPTI_SUCCESS) {
    recordsLost += static_cast<int64_t>(dropped);
  }
  if (recordsLost * kRecordsPerToleratedLoss > recordsRead) setGpuProblem(GpuProblem::kLostRecords);
}

}  // namespace rankgauge::gpu::activity
