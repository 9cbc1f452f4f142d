#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>

#include "base/own_jvm.h"
#include "environment/facts.h"
#include "jni/boot.h"
#include "recorder/clock.h"

namespace rankgauge::boot {
namespace {

// The pages that a range touches.
struct Pages {
  Pages(int64_t address, int64_t bytes)
      : lead(address % sysconf(_SC_PAGESIZE)),
        start(reinterpret_cast<void*>(address - lead)),
        length(lead + bytes) {}

  int64_t lead;
  void* start;
  size_t length;
};

}  // namespace

// calloc leaves a large block's pages untouched, so first touch decides their NUMA node.
int64_t allocateZeroed(int64_t bytes) noexcept {
  return reinterpret_cast<int64_t>(calloc(bytes, 1));
}

void releasePages(int64_t address, int64_t bytes) noexcept {
  const int64_t page = sysconf(_SC_PAGESIZE);
  const int64_t first = (address + page - 1) / page * page;
  const int64_t end = (address + bytes) / page * page;
  if (end > first) madvise(reinterpret_cast<void*>(first), end - first, MADV_DONTNEED);
}

int64_t reserve(int64_t bytes) noexcept {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return 0;
  // A short message must not take a huge page, nor a core dump all of them.
  madvise(memory, bytes, MADV_NOHUGEPAGE);
  madvise(memory, bytes, MADV_DONTDUMP);
  return reinterpret_cast<int64_t>(memory);
}

void forceCollection() noexcept {
  static jvmtiEnv* const tools = newJvmtiEnv();
  if (tools != nullptr) tools->ForceGarbageCollection();
}

void freeMemory(int64_t address) noexcept { free(reinterpret_cast<void*>(address)); }

int64_t mapAgain(int64_t address, int64_t bytes) noexcept {
  const Pages pages(address, bytes);
  void* second = mremap(pages.start, 0, pages.length, MREMAP_MAYMOVE);
  return second == MAP_FAILED ? 0 : reinterpret_cast<int64_t>(second) + pages.lead;
}

void detach(int64_t address, int64_t bytes) noexcept {
  const Pages pages(address, bytes);
  static_cast<void>(mmap(pages.start, pages.length, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0));
}

void unmap(int64_t address, int64_t bytes) noexcept {
  const Pages pages(address, bytes);
  munmap(pages.start, pages.length);
}

int64_t physicalMemory() noexcept {
  // Every allocation asks.
  static const int64_t bytes = memoryLimit().bytes;
  return bytes;
}

int64_t processCpuTime() noexcept { return nanosOf(CLOCK_PROCESS_CPUTIME_ID); }

}  // namespace rankgauge::boot
