#include "recorder/arena.h"

#include <linux/memfd.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

namespace rankgauge {
namespace {

constexpr size_t kSmallest = size_t{4} << 20U;
constexpr int kPrivate = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

// The watcher needs the same addresses for its copy. The kernel puts nothing here by itself.
constexpr uintptr_t kQuietAddress = 0x3a0000000000;

int createMemoryFile() {
  rlimit files{};
  // Growing a file past this limit would raise SIGXFSZ.
  if (getrlimit(RLIMIT_FSIZE, &files) != 0 || files.rlim_cur < Arena::kLargest) return -1;
  const auto file = static_cast<int>(syscall(SYS_memfd_create, "rankgauge", MFD_CLOEXEC));
  if (file < 0 || ftruncate(file, Arena::kLargest) == 0) return file;
  close(file);
  return -1;
}

}  // namespace

bool Arena::map(bool shareable) {
  descriptor_ = shareable ? createMemoryFile() : -1;
  const bool shared = descriptor_ >= 0;
  // An address-space limit may refuse the full size.
  for (size_t size = kLargest; size >= kSmallest; size /= 4) {
    void* memory = mmap(shared ? reinterpret_cast<void*>(kQuietAddress) : nullptr, size,
                        PROT_READ | PROT_WRITE, shared ? MAP_SHARED : kPrivate, descriptor_, 0);
    if (memory != MAP_FAILED) {
      // A core dump would fill in every page.
      if (shared) madvise(memory, size, MADV_DONTDUMP);
      start_ = static_cast<char*>(memory);
      size_ = size;
      return true;
    }
  }
  return false;
}

void Arena::makePrivate() {
  // This object lies in the memory that is replaced.
  const Arena old = *this;
  if (old.descriptor_ < 0 || mmap(old.start_, old.size_, PROT_READ | PROT_WRITE,
                                  kPrivate | MAP_FIXED, -1, 0) == MAP_FAILED) {
    return;
  }
  [[maybe_unused]] const ssize_t copied = pread(old.descriptor_, old.start_, old.used_, 0);
  close(old.descriptor_);
  descriptor_ = -1;
}

}  // namespace rankgauge
