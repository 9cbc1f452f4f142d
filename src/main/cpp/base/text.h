#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace rankgauge {

constexpr bool startsWith(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

constexpr bool endsWith(std::string_view text, std::string_view end) {
  return text.size() >= end.size() && text.substr(text.size() - end.size()) == end;
}

constexpr std::string_view withoutEnd(std::string_view text, std::string_view end) {
  return endsWith(text, end) ? text.substr(0, text.size() - end.size()) : text;
}

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

constexpr std::string_view fileNameOf(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

inline std::string trimmed(std::string text, const char* blanks) {
  text.erase(text.find_last_not_of(blanks) + 1);
  return text.erase(0, text.find_first_not_of(blanks));
}

// Leaves out empty words.
inline std::vector<std::string> split(const std::string& text, const char* separators) {
  std::vector<std::string> words;
  for (size_t start = 0; (start = text.find_first_not_of(separators, start)) != text.npos;) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    words.push_back(text.substr(start, end - start));
    start = end;
  }
  return words;
}

}  // namespace rankgauge
