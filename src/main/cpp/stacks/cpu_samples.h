// The kernel's samples of one thread of another process, by that thread's CPU time. It copies the
// registers and the top of the stack into a ring, and the thread gets no signal.
#pragma once

#include <functional>

#include "stacks/unwinder.h"

struct perf_event_mmap_page;

namespace rankgauge {

class CpuSamples {
 public:
  struct Events {
    // With the CPU time since the sample before.
    std::function<void(const ThreadState&, int64_t nanos)> onSample;
    std::function<void()> onNewCode;
    std::function<void()> onNewThread;
  };

  // Throws std::system_error.
  CpuSamples(pid_t thread, int64_t periodNanos, bool wakesAtOnce);
  ~CpuSamples();
  CpuSamples(const CpuSamples&) = delete;
  CpuSamples& operator=(const CpuSamples&) = delete;

  // Readable at the first event or when the ring is half full, and hung up when the thread has
  // ended.
  int descriptor() const { return descriptor_; }
  // Up to the latest sample.
  int64_t cpuNanos() const { return cpuNanos_; }
  void setPeriod(int64_t nanos) const;
  void drain(const Events& events);

 private:
  void readSample(std::string_view record, const Events& events);

  int descriptor_ = -1;
  perf_event_mmap_page* header_ = nullptr;
  size_t size_ = 0;
  int64_t cpuNanos_ = 0;
};

}  // namespace rankgauge
