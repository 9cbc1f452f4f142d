#include "stacks/cpu_samples.h"

#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include <utility>

#include "base/errors.h"
#include "base/packing.h"

namespace rankgauge {
namespace {

constexpr size_t kStackBytes = 16 << 10;
// Every user may lock 516 KiB of rings for each CPU.
constexpr size_t kLargestRing = 128 << 10;
constexpr size_t kSmallestRing = 2 * kStackBytes;

// DWARF's number of each register that is asked for, in the kernel's order.
constexpr int kInstruction = -1;
#ifdef __aarch64__
constexpr uint64_t kWanted = uint64_t{0xF} << 29U;
constexpr int kNumbers[] = {29, 30, 31, kInstruction};
#else
constexpr uint64_t kWanted = 0xFF01FF;
constexpr int kNumbers[] = {0, 3, 2, 1, 4, 5, 6, 7, kInstruction, 8, 9, 10, 11, 12, 13, 14, 15};
#endif

int openEvent(pid_t thread, int64_t periodNanos, bool wakesAtOnce, bool inKernelToo) {
  perf_event_attr wanted{};
  wanted.size = sizeof wanted;
  wanted.type = PERF_TYPE_SOFTWARE;
  wanted.config = PERF_COUNT_SW_TASK_CLOCK;
  wanted.sample_period = periodNanos;
  wanted.sample_type = PERF_SAMPLE_READ | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
  wanted.sample_regs_user = kWanted;
  wanted.sample_stack_user = kStackBytes;
  wanted.exclude_kernel = inKernelToo ? 0 : 1;
  wanted.exclude_hv = 1;
  wanted.mmap = 1;
  wanted.task = 1;
  wanted.watermark = 1;
  wanted.wakeup_watermark = wakesAtOnce ? 1 : kLargestRing / 2;
  return static_cast<int>(
      syscall(SYS_perf_event_open, &wanted, thread, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

}  // namespace

CpuSamples::CpuSamples(pid_t thread, int64_t periodNanos, bool wakesAtOnce) {
  // With the usual perf_event_paranoid of 2, time in the kernel goes to the next sample.
  descriptor_ = openEvent(thread, periodNanos, wakesAtOnce, true);
  if (descriptor_ < 0) descriptor_ = openEvent(thread, periodNanos, wakesAtOnce, false);
  require(descriptor_ >= 0);
  const size_t page = getpagesize();
  for (size_ = kLargestRing; size_ >= std::max(kSmallestRing, page); size_ /= 2) {
    void* ring = mmap(nullptr, page + size_, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
    if (ring == MAP_FAILED) continue;
    header_ = static_cast<perf_event_mmap_page*>(ring);
    return;
  }
  close(descriptor_);
  check(ENOMEM);
}

CpuSamples::~CpuSamples() {
  munmap(header_, getpagesize() + size_);
  close(descriptor_);
}

void CpuSamples::setPeriod(int64_t nanos) const {
  ioctl(descriptor_, PERF_EVENT_IOC_PERIOD, &nanos);
}

void CpuSamples::drain(const Events& events) {
  const std::string_view ring(reinterpret_cast<const char*>(header_) + getpagesize(), size_);
  const uint64_t head = __atomic_load_n(&header_->data_head, __ATOMIC_ACQUIRE);
  std::string joined;
  for (uint64_t tail = header_->data_tail; tail < head;) {
    std::string_view record = ring.substr(tail % size_);
    const auto kind = take<perf_event_header>(record);
    const size_t length = kind.size - sizeof kind;
    if (length > record.size())
      record = joined.assign(record).append(ring.substr(0, length - record.size()));
    if (kind.type == PERF_RECORD_SAMPLE) readSample(record.substr(0, length), events);
    if (kind.type == PERF_RECORD_MMAP || kind.type == PERF_RECORD_LOST) events.onNewCode();
    if (kind.type == PERF_RECORD_FORK || kind.type == PERF_RECORD_LOST) events.onNewThread();
    tail += kind.size;
    __atomic_store_n(&header_->data_tail, tail, __ATOMIC_RELEASE);
  }
}

void CpuSamples::readSample(std::string_view record, const Events& events) {
  const auto cpuNanos = take<int64_t>(record);
  if (take<uint64_t>(record) != PERF_SAMPLE_REGS_ABI_64) return;
  ThreadState thread;
  for (const int number : kNumbers) {
    (number == kInstruction ? thread.instruction : thread.registers[number]) =
        take<uint64_t>(record);
    if (number != kInstruction) thread.known.set(number);
  }
  thread.stack = takeText(record);
  thread.stack = thread.stack.substr(0, take<uint64_t>(record));
  events.onSample(thread, cpuNanos - std::exchange(cpuNanos_, cpuNanos));
}

}  // namespace rankgauge
