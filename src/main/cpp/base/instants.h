// The instants at which all ranks are sampled. Level 0 cuts the common clock into cells of 262 us,
// and each further level joins two cells. A cell has one instant, at a pseudo-random place so that
// a periodic program cannot hide between them, and it is the instant of one of the cell's halves.
// So ranks agree without talking, and can drop to a higher level at any time.
#pragma once

#include <cstdint>

namespace rankgauge::instants {

constexpr int kFinestShift = 18;
constexpr int kMaxLevel = 40;

constexpr int64_t stepOf(int level) { return int64_t{1} << (kFinestShift + level); }

// Stored samples depend on this function.
constexpr uint64_t randomFor(int level, int64_t cell) {
  uint64_t bits = (static_cast<uint64_t>(cell) * 64 + level + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 31U) * 0xD6E8FEB86659FD93;
  return (bits ^ bits >> 32U) * 0xD6E8FEB86659FD93 >> 32U;
}

// The cell one level below that has the same instant.
constexpr int64_t halfOf(int level, int64_t cell) {
  return 2 * cell + static_cast<int64_t>(randomFor(level, cell) & 1U);
}

constexpr int64_t timeOf(int level, int64_t cell) {
  for (; level > 0; --level) cell = halfOf(level, cell);
  return cell * stepOf(0) + static_cast<int64_t>(randomFor(0, cell)) % stepOf(0);
}

// The first cell whose instant comes after a time.
constexpr int64_t cellAfter(int level, int64_t nanos) {
  const int64_t cell = nanos / stepOf(level);
  return timeOf(level, cell) > nanos ? cell : cell + 1;
}

// A run of consecutive cells.
struct Cells {
  int level;
  int64_t first;
  int64_t count;

  int64_t end() const { return first + count; }

  // The first cell of the next level whose instant is not before that of `cell`.
  int64_t parentFrom(int64_t cell) const {
    return cell / 2 + (halfOf(level + 1, cell / 2) < cell ? 1 : 0);
  }

  // Goes up one level, and moves the items of the instants that stay to the front.
  template <class Item>
  void coarsen(Item* items) {
    const Cells coarse{level + 1, parentFrom(first), parentFrom(end()) - parentFrom(first)};
    for (int64_t i = 0; i < coarse.count; ++i) {
      items[i] = items[halfOf(coarse.level, coarse.first + i) - first];
    }
    *this = coarse;
  }
};

}  // namespace rankgauge::instants
