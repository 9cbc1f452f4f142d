// Files that hold entries of several ranks, in any order: each is a rank, a length and its bytes.
#pragma once

#include "base/packing.h"

namespace rankgauge {

inline std::string asEntry(int64_t rank, std::string_view bytes) {
  std::string entry;
  put(entry, rank);
  putText(entry, bytes);
  return entry;
}

template <class Visit>
void forEachEntry(std::string_view file, Visit visit) {
  while (!file.empty()) {
    const auto rank = take<int64_t>(file);
    visit(rank, takeText(file));
  }
}

}  // namespace rankgauge
