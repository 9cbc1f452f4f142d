// Names for sets of files that are too many to list.
#pragma once

#include <string_view>

namespace rankgauge {

constexpr std::string_view kOtherFiles = "[other files]";

// Replaces each number in a path with a star, in place. Returns the new length.
inline size_t makePattern(char* path, size_t length) {
  size_t kept = 0;
  for (size_t at = 0; at < length; ++at) {
    const bool isDigit = path[at] >= '0' && path[at] <= '9';
    if (!isDigit || kept == 0 || path[kept - 1] != '*') path[kept++] = isDigit ? '*' : path[at];
  }
  return kept;
}

}  // namespace rankgauge
