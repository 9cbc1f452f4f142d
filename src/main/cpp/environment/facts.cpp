#include "environment/facts.h"

#include <algorithm>

#include "base/utf8.h"

namespace rankgauge {

void RankFacts::add(const std::string& name, std::string_view value) {
  constexpr size_t kLongestValue = 16 << 10;
  std::string printable;
  for (std::string_view rest = value.substr(0, kLongestValue); !rest.empty();) {
    const size_t length = static_cast<unsigned char>(rest[0]) < ' ' ? 0 : sequenceLength(rest);
    printable += length == 0 ? "?" : rest.substr(0, length);
    rest.remove_prefix(std::max<size_t>(length, 1));
  }
  values[name] = printable + (value.size() > kLongestValue ? "..." : "");
}

}  // namespace rankgauge
