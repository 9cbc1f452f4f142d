#include "stacks/python_lines.h"

#include "base/packing.h"

namespace rankgauge {
namespace {

// Pairs of a step in bytes and a step in lines. In 3.9 the line changes after those bytes, and in
// 3.10 before them.
int lineInPairs(bool changesBefore, std::string_view table, int line, int64_t offset) {
  constexpr int8_t kNoLine = -128;
  for (int64_t end = 0; !table.empty();) {
    end += take<uint8_t>(table);
    const auto step = take<int8_t>(table);
    if (changesBefore ? step != kNoLine : end <= offset) line += step;
    if (end > offset) break;
  }
  return line;
}

// In groups of six bits, with the sign in the lowest bit.
int signedNumberIn(std::string_view bytes) {
  unsigned value = 0;
  for (unsigned shift = 0, part = 64; part >= 64 && shift < 32; shift += 6) {
    part = take<uint8_t>(bytes);
    value |= (part & 63U) << shift;
  }
  return (value & 1U) != 0 ? -static_cast<int>(value >> 1U) : static_cast<int>(value >> 1U);
}

// Only an entry's first byte has its top bit set. It holds a form, and a number of 2-byte units.
int lineInEntries(std::string_view table, int line, int64_t offset) {
  constexpr unsigned kSameLine = 10;
  constexpr unsigned kWithNumber = 13;
  constexpr unsigned kNoLine = 15;
  for (int64_t end = 0; !table.empty() && end <= offset;) {
    const auto first = take<uint8_t>(table);
    if (first < 128) continue;
    const unsigned form = first >> 3U & 15U;
    if (form > kSameLine && form < kWithNumber) line += static_cast<int>(form - kSameLine);
    if (form >= kWithNumber && form < kNoLine) line += signedNumberIn(table);
    end += int64_t{2} * ((first & 7U) + 1);
  }
  return line;
}

}  // namespace

int pythonLineAt(int minorVersion, std::string_view table, int firstLine, int64_t offset) {
  return minorVersion > 10 ? lineInEntries(table, firstLine, offset)
                           : lineInPairs(minorVersion == 10, table, firstLine, offset);
}

}  // namespace rankgauge
