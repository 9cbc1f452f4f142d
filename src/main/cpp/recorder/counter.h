#pragma once

#include <atomic>
#include <cstdint>

namespace rankgauge {

// A value that one thread changes and others may read. It costs what a plain variable costs.
class Counter {
 public:
  int64_t get() const { return value_.load(std::memory_order_relaxed); }
  void set(int64_t value) { value_.store(value, std::memory_order_relaxed); }

  void add(int64_t amount) {
#ifdef __x86_64__
    // One instruction, where the compiler would keep an atomic's load and store apart.
    asm("addq %1, %0" : "+m"(value_) : "er"(amount) : "cc");
#else
    set(get() + amount);
#endif
  }

 private:
  std::atomic<int64_t> value_;
};

}  // namespace rankgauge
