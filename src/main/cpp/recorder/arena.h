// One mapping holds everything that the recorder counts, as plain data that points nowhere else, so
// that the mapping alone describes a rank. Untouched pages cost nothing. Nothing is ever freed.
#pragma once

#include <sys/mman.h>

#include <cstddef>

namespace rankgauge {

class Arena {
 public:
  bool map() {
    constexpr size_t kLargest = size_t{256} << 20U;
    constexpr size_t kSmallest = size_t{4} << 20U;
    // An address-space limit may refuse the full size.
    for (size_t size = kLargest; size >= kSmallest; size /= 4) {
      void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
      if (memory != MAP_FAILED) {
        next_ = static_cast<char*>(memory);
        left_ = size;
        return true;
      }
    }
    return false;
  }

  // Zeroed, and on cache lines of its own; null when the arena is full.
  template <class T>
  T* allocate(size_t count = 1) {
    constexpr size_t kLine = 64;
    const size_t size = (sizeof(T) * count + kLine - 1) / kLine * kLine;
    if (size > left_) return nullptr;
    T* memory = reinterpret_cast<T*>(next_);
    next_ += size;
    left_ -= size;
    return memory;
  }

 private:
  char* next_;
  size_t left_;
};

}  // namespace rankgauge
