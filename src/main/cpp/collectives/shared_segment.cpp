#include "collectives/shared_segment.h"

#include <algorithm>
#include <cstddef>

namespace rankgauge::collectives {
namespace {

inline void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace

void SharedSegment::attach(void* memory, int rank, std::vector<Place> places, int spins,
                           std::function<void()> idle) {
  areas_ = static_cast<RankArea*>(memory);
  rank_ = rank;
  size_ = static_cast<int>(places.size());
  spins_ = spins;
  places_ = std::move(places);
  idle_ = std::move(idle);
  seenIn_.resize(size_);
  trees_.resize(size_);
  int levels = 0;
  for (int span = 1; span < size_; span *= CombiningTree::kRadix) ++levels;
  scratch_.resize((levels + 2) * kSlotBytes);
}

// The others may be waiting for what this rank should pass on.
void SharedSegment::giveUp() {
  outOfStep_ = true;
  areas_[0].isBroken.store(1, std::memory_order_release);
}

// Only a long wait looks for a mismatch, so that the usual one reads a single cache line.
template <class Done, class Hopeless>
void SharedSegment::await(Done done, Hopeless hopeless) {
  for (int spin = 0; spin < spins_; ++spin) {
    if (done()) return;
    relax();
  }
  while (!done()) {
    if ((hopeless() || areas_[0].isBroken.load(std::memory_order_acquire) != 0) && !done())
      return giveUp();
    idle_();
  }
}

void SharedSegment::awaitMark(int rank) {
  const std::atomic<uint64_t>& mark = slotOf(rank, step_).mark;
  const uint64_t expected = markOf(step_) | call_;
  await([&] { return stepOf(mark.load(std::memory_order_acquire)) >= step_; },
        [&] {
          const uint64_t position = areas_[rank].position.load(std::memory_order_acquire);
          return stepOf(position) >= step_ && position != expected;
        });
  if (mark.load(std::memory_order_acquire) != expected) giveUp();
}

void SharedSegment::awaitReader(int rank, int64_t step) {
  if (rank == rank_ || seenIn_[rank] > step) return;
  await(
      [&] {
        seenIn_[rank] = stepOf(areas_[rank].position.load(std::memory_order_acquire));
        return seenIn_[rank] > step;
      },
      [] { return false; });
}

void SharedSegment::awaitReaders(const Use& use) {
  if (use.readers.several != nullptr) {
    for (const int rank : *use.readers.several) awaitReader(rank, use.step);
  } else if (use.readers.one != kNoRank) {
    awaitReader(use.readers.one, use.step);
  } else {
    for (int rank = 0; rank < size_; ++rank) awaitReader(rank, use.step);
  }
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
