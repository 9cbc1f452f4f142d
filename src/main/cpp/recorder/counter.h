#pragma once

#include <algorithm>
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

// Sums intervals in one word, which another thread may read at any moment. While it runs, the word
// holds the total minus the start time, which is negative.
class Stopwatch {
 public:
  bool runs() const { return value_.get() < 0; }

  int64_t at(int64_t now) const {
    const int64_t value = value_.get();
    return value < 0 ? value + now : value;
  }

  void start(int64_t now) {
    if (!runs()) value_.add(-now);
  }

  void stop(int64_t now) {
    if (runs()) value_.set(std::max<int64_t>(value_.get() + now, 0));
  }

 private:
  Counter value_;
};

}  // namespace rankgauge
