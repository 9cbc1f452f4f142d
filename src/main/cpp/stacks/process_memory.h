#pragma once

#include <unistd.h>

#include <cstdint>
#include <string>

namespace rankgauge {

// Another process's memory, through a descriptor of its /proc/self/mem. The process goes on
// running, so anything may be read. What cannot be read is zeros.
class ProcessMemory {
 public:
  explicit ProcessMemory(int descriptor) : descriptor_(descriptor) {}

  // Returns how many bytes it has got.
  size_t read(uint64_t address, void* into, size_t size) const {
    const ssize_t got = pread(descriptor_, into, size, static_cast<off_t>(address));
    return got < 0 ? 0 : got;
  }

  template <class T = uint64_t>
  T at(uint64_t address) const {
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
    read(address, &value, sizeof value);
    return value;
  }

  std::string bytes(uint64_t address, size_t size) const {
    std::string all(size, '\0');
    read(address, all.data(), size);
    return all;
  }

 private:
  int descriptor_;
};

}  // namespace rankgauge
