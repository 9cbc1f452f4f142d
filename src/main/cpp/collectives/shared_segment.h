// The shared memory through which a node's ranks exchange data. All ranks count the same steps. In
// each step a rank may fill and post the next of its own slots, and read the other ranks' slots of
// that step. A slot's ready mark shares a cache line with its first bytes, so a small message is
// one transfer between cores.
#pragma once

#include <atomic>
#include <cstdint>

#include "abi/family.h"

namespace rankgauge::collectives {

class SharedSegment {
 public:
  static constexpr int64_t kSlotBytes = 32 << 10;

  // Collective over a node's communicator. Fails on all its ranks or on none.
  bool open(MPI_Comm node);
  ~SharedSegment();

  int rank() const { return rank_; }
  int size() const { return size_; }
  // Whether another rank was found in a different call. The segment is unusable after that.
  bool isOutOfStep() const { return outOfStep_; }

  // Sets the signature that all ranks must share in the steps that follow.
  void describeCall(uint64_t kind, uint64_t bytes) {
    call_ = (bytes * 0x9E3779B97F4A7C15 + kind) * 0xC2B2AE3D27D4EB4F >> (64 - kCallBits);
  }

  void beginStep() { ++step_; }

  // Waits until every rank is done with what the slot held before.
  char* ownSlot() {
    if (__builtin_expect(step_ - kSlots > allDone_, false)) awaitReaders();
    return slotOf(rank_, step_).data;
  }

  void post() { slotOf(rank_, step_).mark.store(markOf(step_) | call_, std::memory_order_release); }

  const char* awaitSlot(int rank) {
    Slot& slot = slotOf(rank, step_);
    const uint64_t mark = slot.mark.load(std::memory_order_acquire);
    if (mark != (markOf(step_) | call_)) awaitMark(slot);
    return slot.data;
  }

  void endStep() { areas_[rank_].done.store(step_, std::memory_order_release); }

  // For a step that awaited every rank's slot, which proves that all have finished the previous
  // step.
  void endStepOfAll() {
    allDone_ = step_ - 1;
    endStep();
  }

  // Prefetches this rank's next slot for writing, which takes its cache lines from the readers
  // early.
  void prefetchNextSlot(int64_t bytes);

 private:
  static constexpr int64_t kSlots = 8;
  static constexpr unsigned kCallBits = 20;

  // Processors fetch cache lines in pairs.
  struct alignas(128) Slot {
    std::atomic<uint64_t> mark;
    alignas(16) char data[kSlotBytes];
  };

  struct alignas(4096) RankArea {
    std::atomic<int64_t> done;
    Slot slots[kSlots];
  };

  static uint64_t markOf(int64_t step) { return static_cast<uint64_t>(step) << kCallBits; }
  Slot& slotOf(int rank, int64_t step) const { return areas_[rank].slots[step & (kSlots - 1)]; }

  template <class Done>
  void await(Done done) const;
  void awaitMark(const Slot& slot);
  void awaitReaders();

  RankArea* areas_ = nullptr;
  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
  int spins_ = 0;
  int64_t step_ = 0;
  int64_t allDone_ = 0;
  uint64_t call_ = 0;
  bool outOfStep_ = false;
};

}  // namespace rankgauge::collectives
