#include "recorder/arena.h"

#include <fcntl.h>
#include <linux/memfd.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace rankgauge {
namespace {

constexpr size_t kStep = size_t{1} << 20U;
constexpr int kPrivate = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
constexpr int kReadWrite = PROT_READ | PROT_WRITE;

// The kernel maps nothing here unasked. So the arena can grow in place, and the watcher finds the
// same addresses free for its copy.
constexpr uintptr_t kPreferredAddress = 0x3a0000000000;

// The descriptor is never that of a standard stream, which the program may have closed.
int createMemoryFile(size_t size) {
  const auto made = static_cast<int>(syscall(SYS_memfd_create, "rankgauge", MFD_CLOEXEC));
  if (made < 0) return -1;
  const bool sized = ftruncate(made, static_cast<off_t>(size)) == 0;
  const int file = sized ? fcntl(made, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
  close(made);
  return file;
}

// UCX replaces the C library's mremap with one that drops the new address.
bool remap(void* memory, size_t size, size_t newSize, int flags, void* newAddress) {
  return syscall(SYS_mremap, memory, size, newSize, flags, newAddress) != -1;
}

// A memory file counts against `ulimit -f`.
size_t largestFile() {
  rlimit files{};
  getrlimit(RLIMIT_FSIZE, &files);
  return std::min<size_t>(files.rlim_cur, Arena::kLargest) / kStep * kStep;
}

}  // namespace

bool Arena::map(bool shareable) {
  descriptor_ = shareable && largestFile() > 0 ? createMemoryFile(largestFile()) : -1;
  shared_ = descriptor_ >= 0;
  limit_ = shared_ ? largestFile() : kLargest;
  const int flags = shared_ ? MAP_SHARED : kPrivate;
  void* const preferred = reinterpret_cast<void*>(kPreferredAddress);
  size_ = kStep;
  void* memory = mmap(preferred, size_, kReadWrite, flags, descriptor_, 0);
  if (memory != preferred) {
    // At any other address it could not grow, so it reserves as much as it can now.
    if (memory != MAP_FAILED) munmap(memory, size_);
    for (size_ = limit_; size_ >= kStep; size_ /= 4) {
      memory = mmap(nullptr, size_, kReadWrite, flags, descriptor_, 0);
      if (memory != MAP_FAILED) break;
    }
  }
  if (memory == MAP_FAILED) return false;
  start_ = static_cast<char*>(memory);
  // A core dump would fill in every page.
  if (shared_) madvise(memory, size_, MADV_DONTDUMP);
  return true;
}

bool Arena::growTo(size_t needed) {
  const size_t size = (needed + kStep - 1) / kStep * kStep;
  if (size > limit_ || !remap(start_, size_, size, 0, nullptr)) return false;
  size_ = size;
  return true;
}

void Arena::makePrivate() {
  // This object lies in the memory that is replaced.
  const Arena old = *this;
  void* copy = old.shared_ ? mmap(nullptr, old.size_, kReadWrite, kPrivate, -1, 0) : MAP_FAILED;
  if (copy == MAP_FAILED) return;
  memcpy(copy, old.start_, old.used_);
  remap(copy, old.size_, old.size_, MREMAP_MAYMOVE | MREMAP_FIXED, old.start_);
  if (old.descriptor_ >= 0) close(old.descriptor_);
  *this = old;
  shared_ = false;
  descriptor_ = -1;
}

}  // namespace rankgauge
