#pragma once

#include <string>
#include <string_view>

namespace rankgauge {

// The length of the well-formed UTF-8 sequence at the start, or 0.
inline size_t sequenceLength(std::string_view text) {
  const auto byte = [text](size_t at) -> unsigned {
    return at < text.size() ? static_cast<unsigned char>(text[at]) : 0;
  };
  const unsigned first = byte(0);
  if (first < 0x80) return 1;
  if (first < 0xC2 || first > 0xF4) return 0;
  const size_t length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
  const unsigned least = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
  const unsigned most = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
  if (byte(1) < least || byte(1) > most) return 0;
  for (size_t at = 2; at < length; ++at) {
    if ((byte(at) & 0xC0U) != 0x80) return 0;
  }
  return length;
}

// With a question mark for each byte that is not part of a well-formed sequence.
inline std::string asValidUtf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const size_t length = sequenceLength(text);
    valid += length == 0 ? "?" : text.substr(0, length);
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return valid;
}

}  // namespace rankgauge
