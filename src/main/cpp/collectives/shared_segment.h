// The shared memory through which a node's ranks exchange data. All ranks count the same steps. In
// each step a rank may fill and post the next of its own slots, and read other ranks' slots of that
// step. A slot's ready mark shares a cache line with its first bytes, so a small message is one
// transfer between cores.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "collectives/trees.h"

namespace rankgauge::collectives {

// The ranks that will read a slot.
struct Readers {
  static Readers all() { return {nullptr, kNoRank}; }
  // kNoRank stands for all.
  static Readers only(int rank) { return {nullptr, rank}; }
  static Readers childrenIn(const SpreadingTree& tree) { return {&tree.children, kNoRank}; }

  const std::vector<int>* several;
  int one;
};

class SharedSegment {
 public:
  static constexpr int64_t kSlotBytes = 32 << 10;
  // A slot has room for an element for each.
  static constexpr int kMostRanks = kSlotBytes / 8;

  enum class Kind { kBarrier, kAllGather, kAllReduce, kAllToAll, kReduceScatter, kReduce, kSpread };

  static int64_t bytesOfRank() { return sizeof(RankArea); }

  // `memory` is zeroed, and has a part for each place. A wait spins so often, and then calls `idle`
  // between its looks.
  void attach(void* memory, int rank, std::vector<Place> places, int spins,
              std::function<void()> idle);

  int rank() const { return rank_; }
  int size() const { return size_; }
  // Whether another rank was found in a different call. The segment is unusable after that.
  bool isOutOfStep() const { return outOfStep_; }

  const SpreadingTree& treeFrom(int root) {
    std::optional<SpreadingTree>& tree = trees_[root];
    return tree ? *tree : tree.emplace(places_, root, rank_);
  }

  // Private memory of a slot's size: one for each level of a CombiningTree, and two more.
  char* scratch(int index) { return scratch_.data() + index * kSlotBytes; }

  // Sets the signature that all ranks must share in the steps that follow.
  void describeCall(Kind kind, uint64_t bytes, uint64_t root = 0) {
    const uint64_t what = root * 8 + static_cast<uint64_t>(kind);
    call_ = (bytes * 0x9E3779B97F4A7C15 + what) * 0xC2B2AE3D27D4EB4F >> (64 - kCallBits);
  }

  // Also tells that this rank is done with the other ranks' slots of all earlier steps.
  void beginStep() {
    ++step_;
    areas_[rank_].position.store(markOf(step_) | call_, std::memory_order_release);
  }

  // Waits until those who read what the slot held before are done with it.
  char* ownSlot(Readers readers) {
    Use& use = uses_[step_ & (kSlots - 1)];
    if (use.step > allDone_) awaitReaders(use);
    use = {step_, readers};
    return slotOf(rank_, step_).data;
  }

  // A rank that is out of step has nothing right to pass on.
  void post() {
    if (__builtin_expect(outOfStep_, false)) return;
    slotOf(rank_, step_).mark.store(markOf(step_) | call_, std::memory_order_release);
  }

  // Unless this is then out of step, the slot holds what that rank has posted.
  const char* awaitSlot(int rank) {
    Slot& slot = slotOf(rank, step_);
    const uint64_t mark = slot.mark.load(std::memory_order_acquire);
    if (mark != (markOf(step_) | call_)) awaitMark(rank);
    return slot.data;
  }

  // What this rank has read proves that all have begun a step, so many before the current one.
  void noteAllBegan(int stepsAgo = 0) { allDone_ = step_ - stepsAgo - 1; }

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
    // The mark of the step that the rank is in, or was last in.
    std::atomic<uint64_t> position;
    // Rank 0's says that some rank is out of step.
    alignas(128) std::atomic<uint64_t> isBroken;
    Slot slots[kSlots];
  };

  struct Use {
    int64_t step;
    Readers readers;
  };

  static uint64_t markOf(int64_t step) { return static_cast<uint64_t>(step) << kCallBits; }
  static int64_t stepOf(uint64_t mark) { return static_cast<int64_t>(mark >> kCallBits); }
  Slot& slotOf(int rank, int64_t step) const { return areas_[rank].slots[step & (kSlots - 1)]; }

  template <class Done, class Hopeless>
  void await(Done done, Hopeless hopeless);
  void awaitMark(int rank);
  void awaitReader(int rank, int64_t step);
  void awaitReaders(const Use& use);
  void giveUp();

  RankArea* areas_ = nullptr;
  int rank_ = 0;
  int size_ = 0;
  int spins_ = 0;
  int64_t step_ = 0;
  int64_t allDone_ = 0;
  uint64_t call_ = 0;
  bool outOfStep_ = false;
  Use uses_[kSlots] = {};
  // By rank: the step in which it was last seen.
  std::vector<int64_t> seenIn_;
  std::vector<Place> places_;
  // By root.
  std::vector<std::optional<SpreadingTree>> trees_;
  std::vector<char> scratch_;
  std::function<void()> idle_;
};

}  // namespace rankgauge::collectives
