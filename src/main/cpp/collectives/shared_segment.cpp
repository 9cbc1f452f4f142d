#include "collectives/shared_segment.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>

namespace rankgauge::collectives {
namespace {

constexpr int kSpinsOnOwnCore = 1000;
constexpr int kUnusedTag = 1;

inline void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

bool onAllRanks(bool holds, MPI_Comm comm) {
  int all = holds ? 1 : 0;
  return PMPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_MIN, comm) == MPI_SUCCESS && all != 0;
}

int cpusOfAllRanks(MPI_Comm comm) {
  cpu_set_t cpus{};
  sched_getaffinity(0, sizeof cpus, &cpus);
  PMPI_Allreduce(MPI_IN_PLACE, &cpus, sizeof cpus, MPI_UNSIGNED_CHAR, MPI_BOR, comm);
  return CPU_COUNT(&cpus);
}

}  // namespace

// Not an MPI window: freeing one waits for all ranks, and some sites turn shared ones off.
bool SharedSegment::open(MPI_Comm node) {
  comm_ = node;
  PMPI_Comm_rank(node, &rank_);
  PMPI_Comm_size(node, &size_);
  spins_ = size_ <= cpusOfAllRanks(node) ? kSpinsOnOwnCore : 0;
  char path[] = "/dev/shm/rankgauge-XXXXXX";
  int file = rank_ == 0 ? mkostemp(path, O_CLOEXEC) : -1;
  PMPI_Bcast(path, sizeof path, MPI_CHAR, 0, node);
  if (rank_ != 0) file = ::open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
  // Each rank allocates its own part, so that the pages are on its NUMA node, and a full /dev/shm
  // fails here and not with a SIGBUS later.
  const auto areaBytes = static_cast<off_t>(sizeof(RankArea));
  void* mapping =
      file >= 0 && fallocate(file, 0, rank_ * areaBytes, areaBytes) == 0
          ? mmap(nullptr, size_ * sizeof(RankArea), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
          : MAP_FAILED;
  if (mapping != MAP_FAILED) areas_ = static_cast<RankArea*>(mapping);
  const bool mapped = onAllRanks(areas_ != nullptr, node);
  if (file >= 0 && rank_ == 0) unlink(path);
  if (file >= 0) close(file);
  return mapped;
}

SharedSegment::~SharedSegment() {
  if (areas_ != nullptr) munmap(areas_, size_ * sizeof(RankArea));
}

// Spins, then yields and drives MPI's progress: the awaited rank may need this core, or may be
// waiting for one of this rank's pending sends.
template <class Done>
void SharedSegment::await(Done done) const {
  for (int spin = 0; spin < spins_; ++spin) {
    if (done()) return;
    relax();
  }
  while (!done()) {
    int found = 0;
    PMPI_Iprobe(MPI_ANY_SOURCE, kUnusedTag, comm_, &found, MPI_STATUS_IGNORE);
    sched_yield();
  }
}

void SharedSegment::awaitMark(const Slot& slot) {
  uint64_t mark = 0;
  await([&] {
    mark = slot.mark.load(std::memory_order_acquire);
    return (mark ^ markOf(step_)) >> kCallBits == 0;
  });
  outOfStep_ = outOfStep_ || mark != (markOf(step_) | call_);
}

void SharedSegment::awaitReaders() {
  int64_t least = step_ - 1;
  for (int rank = 0; rank < size_; ++rank) {
    const std::atomic<int64_t>& done = areas_[rank].done;
    await([&] { return done.load(std::memory_order_acquire) >= step_ - kSlots; });
    least = std::min(least, done.load(std::memory_order_acquire));
  }
  allDone_ = least;
}

void SharedSegment::prefetchNextSlot(int64_t bytes) {
  // Skips the first line, whose mark other ranks may be polling. Beyond 2 KiB, prefetching costs
  // more than it saves.
  const int64_t end = std::min<int64_t>(bytes + int64_t{offsetof(Slot, data)}, 2048);
  const char* start = reinterpret_cast<const char*>(&slotOf(rank_, step_ + 1));
  for (int64_t at = 64; at < end; at += 64) {
#ifdef __x86_64__
    asm volatile("prefetchw %0" : : "m"(start[at]));
#else
    __builtin_prefetch(start + at, 1);
#endif
  }
}

}  // namespace rankgauge::collectives
