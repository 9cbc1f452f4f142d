// Sets of whole numbers as ranges, such as 0-2,5.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <string>
#include <vector>

namespace rankgauge {

class Ranges {
 public:
  void add(int64_t number) { ranges_.emplace_back(number, number); }

  void add(std::string text) {
    text.erase(std::remove_if(text.begin(), text.end(), isspace), text.end());
    for (const char* at = text.c_str(); *at != '\0';) {
      char* end = nullptr;
      const int64_t first = strtoll(at, &end, 10);
      if (end == at) break;
      ranges_.emplace_back(first, *end == '-' ? strtoll(end + 1, &end, 10) : first);
      at = *end == ',' ? end + 1 : end;
    }
  }

  std::string text() const {
    auto sorted = ranges_;
    std::sort(sorted.begin(), sorted.end());
    std::string text;
    for (size_t i = 0; i < sorted.size();) {
      auto [first, last] = sorted[i];
      for (; i < sorted.size() && sorted[i].first <= last + 1; ++i)
        last = std::max(last, sorted[i].second);
      text += (text.empty() ? "" : ",") + std::to_string(first);
      if (last > first) text += "-" + std::to_string(last);
    }
    return text;
  }

 private:
  std::vector<std::pair<int64_t, int64_t>> ranges_;
};

}  // namespace rankgauge
