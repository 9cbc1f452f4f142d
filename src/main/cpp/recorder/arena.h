// One mapping holds everything that the recorder counts, as plain data that points nowhere else, so
// that the mapping alone describes a rank. It grows in place as it fills, because a job may limit
// its address space or lock all of it. Nothing is ever freed.
#pragma once

#include <cstddef>
#include <utility>

namespace rankgauge {

class Arena {
 public:
  static constexpr size_t kLargest = size_t{256} << 20U;
  static constexpr size_t kLine = 64;

  // With `shareable` it tries for memory that has a descriptor, and so can outlive the process.
  bool map(bool shareable);

  // For the child of a fork, which must not count in its parent's memory.
  void makePrivate();

  // -1 unless the memory can be shared. The caller closes it, so a second call gives -1.
  int takeDescriptor() { return std::exchange(descriptor_, -1); }
  size_t size() const { return size_; }
  size_t used() const { return used_; }

  // Zeroed, and on cache lines of its own; null when the arena is full.
  template <class T>
  T* allocate(size_t count = 1) {
    const size_t size = (sizeof(T) * count + kLine - 1) / kLine * kLine;
    if (size > size_ - used_ && !growTo(used_ + size)) return nullptr;
    T* memory = reinterpret_cast<T*>(start_ + used_);
    used_ += size;
    return memory;
  }

 private:
  bool growTo(size_t needed);

  char* start_;
  size_t size_;
  size_t limit_;
  bool shared_;
  size_t used_;
  int descriptor_;
};

}  // namespace rankgauge
