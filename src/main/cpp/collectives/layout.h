// Where each rank's block lies.
#pragma once

#include <algorithm>
#include <cstdint>

namespace rankgauge::collectives {

struct Layout {
  char* base;
  const int64_t* bytes;
  const int64_t* offsets;
  int size;

  // The rank modulo the size, also for a negative one.
  int wrap(int rank) const { return (rank % size + size) % size; }
  char* at(int rank) const { return base + offsets[rank]; }
  // Differs if the blocks' sizes do.
  uint64_t digest() const {
    uint64_t sum = 0;
    for (int rank = 0; rank < size; ++rank) sum = sum * 1000003 + bytes[rank];
    return sum;
  }
  int64_t largest() const { return *std::max_element(bytes, bytes + size); }
};

}  // namespace rankgauge::collectives
