// One thread's MPI calls, by function, innermost region, size bucket and communicator size.
#pragma once

#include <algorithm>

#include "recorder/arena.h"
#include "recorder/clock.h"
#include "recorder/thread_counters.h"

namespace rankgauge {

class CallKey {
  static constexpr unsigned kFunctionBits = 11;
  static constexpr unsigned kRegionBits = 16;
  static constexpr unsigned kBucketBits = 7;
  static constexpr unsigned kRegionShift = kFunctionBits;
  static constexpr unsigned kBucketShift = kRegionShift + kRegionBits;
  static constexpr unsigned kCommShift = kBucketShift + kBucketBits;

 public:
  static_assert(ThreadCounters::kMaxFunctions == 1U << kFunctionBits);
  static constexpr int kMaxRegions = 1U << kRegionBits;

  // Bucket 1 is for no bytes, so that no key is 0; bucket n + 2 ends at 2^n bytes.
  CallKey(uint64_t function, uint64_t region, uint64_t bytes, uint64_t commSize) {
    const uint64_t bucket = bytes <= 1 ? bytes + 1 : 66 - __builtin_clzll(bytes - 1);
    bits_ = function | region << kRegionShift | bucket << kBucketShift | commSize << kCommShift;
  }

  bool operator==(CallKey other) const { return bits_ == other.bits_; }
  bool empty() const { return bits_ == 0; }
  uint64_t hash() const { return bits_ * 0x9E3779B97F4A7C15 >> 32U; }

  int64_t function() const { return field(0, kFunctionBits); }
  int64_t region() const { return field(kRegionShift, kRegionBits); }
  int64_t commSize() const { return field(kCommShift, 64 - kCommShift); }
  int64_t maxBytes() const {
    const int64_t bucket = std::min<int64_t>(field(kBucketShift, kBucketBits), 64);
    return bucket < 2 ? 0 : int64_t{1} << (bucket - 2);
  }

 private:
  int64_t field(unsigned shift, unsigned bits) const {
    return static_cast<int64_t>(bits_ >> shift & ((uint64_t{1} << bits) - 1));
  }

  uint64_t bits_;
};

struct CallSums {
  int64_t count;
  Ticks ticks;
  int64_t bytes;
};

struct alignas(64) CallRow : CallCounters {
  CallKey key;
  // The row's sums when its region was last reset. Those calls are reported under Global.
  CallSums atLastReset;

  CallSums sums() const { return {count.get(), ticks.get(), bytes.get()}; }

  void set(CallSums sums) {
    count.set(sums.count);
    ticks.set(sums.ticks);
    bytes.set(sums.bytes);
  }
};

// Only the owning thread calls find, with no lock. All else needs the recorder's lock.
class CallTable {
 public:
  bool create(Arena& arena) { return resize(arena, 128); }

  // The key's row, or the empty row where it would go.
  CallRow& find(CallKey key) const {
    uint64_t index = key.hash() & mask_;
    while (__builtin_expect(!(rows_[index].key == key), false) && !rows_[index].key.empty()) {
      index = (index + 1) & mask_;
    }
    return rows_[index];
  }

  // Null when the arena is full.
  CallRow* insert(Arena& arena, CallKey key) {
    if (used_ > mask_ / 2 && !resize(arena, 2 * (mask_ + 1))) return nullptr;
    CallRow& row = find(key);
    row.key = key;
    ++used_;
    return &row;
  }

  template <class Visit>
  void forEach(Visit visit) const {
    for (uint64_t index = 0; used_ > 0 && index <= mask_; ++index) {
      if (!rows_[index].key.empty()) visit(rows_[index]);
    }
  }

 private:
  bool resize(Arena& arena, uint64_t size) {
    const CallTable old = *this;
    auto* rows = arena.allocate<CallRow>(size);
    if (rows == nullptr) return false;
    rows_ = rows;
    mask_ = size - 1;
    old.forEach([this](const CallRow& from) {
      CallRow& to = find(from.key);
      to.key = from.key;
      to.set(from.sums());
      to.atLastReset = from.atLastReset;
    });
    return true;
  }

  CallRow* rows_;
  uint64_t mask_;
  uint64_t used_;
};

}  // namespace rankgauge
