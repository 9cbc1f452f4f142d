#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "boot/boot.h"

namespace rankgauge::boot {

// calloc leaves the pages of a large block untouched, so the thread that first writes one places
// it.
int64_t allocateZeroed(int64_t bytes) noexcept {
  return reinterpret_cast<int64_t>(calloc(bytes, 1));
}

void releasePages(int64_t address, int64_t bytes) noexcept {
  const int64_t page = sysconf(_SC_PAGESIZE);
  const int64_t first = (address + page - 1) / page * page;
  const int64_t end = (address + bytes) / page * page;
  if (end > first) madvise(reinterpret_cast<void*>(first), end - first, MADV_DONTNEED);
}

void freeMemory(int64_t address) noexcept { free(reinterpret_cast<void*>(address)); }

int64_t physicalMemory() noexcept { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

}  // namespace rankgauge::boot
