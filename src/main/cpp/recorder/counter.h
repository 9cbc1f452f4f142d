#pragma once

#include <atomic>
#include <cstdint>

namespace rankgauge {

// A value that one thread changes and others may read. It costs what a plain variable costs.
class Counter {
 public:
  int64_t get() const { return value_.load(std::memory_order_relaxed); }
  void set(int64_t value) { value_.store(value, std::memory_order_relaxed); }
  void add(int64_t amount) { set(get() + amount); }

 private:
  std::atomic<int64_t> value_;
};

}  // namespace rankgauge
