#include "environment/facts.h"

#include <algorithm>

#include "runfile/packing.h"
#include "runfile/utf8.h"

namespace rankgauge {
namespace {

constexpr size_t kLongestValue = 16 << 10;

void appendPrintable(std::string& out, std::string_view text) {
  while (!text.empty()) {
    const size_t length = static_cast<unsigned char>(text[0]) < ' ' ? 0 : sequenceLength(text);
    out += length == 0 ? "?" : text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
}

void coalesce(std::vector<std::pair<int64_t, int64_t>>& ranges) {
  std::sort(ranges.begin(), ranges.end());
  size_t kept = 0;
  for (const auto& range : ranges) {
    if (kept > 0 && range.first <= ranges[kept - 1].second + 1) {
      ranges[kept - 1].second = std::max(ranges[kept - 1].second, range.second);
    } else {
      ranges[kept++] = range;
    }
  }
  ranges.resize(kept);
}

}  // namespace

void OwnFacts::add(std::string_view name, std::string_view value) {
  appendPrintable(lines_, name);
  lines_ += '=';
  appendPrintable(lines_, value.substr(0, kLongestValue));
  lines_ += value.size() > kLongestValue ? "...\n" : "\n";
}

void Facts::add(const OwnFacts& own, int64_t rank) {
  for (std::string_view rest = own.lines(); rest.find('\n') != std::string_view::npos;) {
    const std::string_view line = takeBytes(rest, rest.find('\n') + 1);
    const size_t equals = line.find('=');
    const std::string value(line.substr(equals + 1, line.size() - equals - 2));
    values_[std::string(line.substr(0, equals))][value].emplace_back(rank, rank);
  }
}

std::string Facts::pack() const {
  std::string packed;
  for (const auto& [name, values] : values_) {
    for (const auto& [value, ranges] : values) {
      putText(packed, name);
      putText(packed, value);
      put(packed, ranges.size());
      for (const auto& [first, last] : ranges) {
        put(packed, first);
        put(packed, last);
      }
    }
  }
  return packed;
}

void Facts::merge(std::string_view packed) {
  while (!packed.empty()) {
    auto& values = values_[std::string(takeText(packed))];
    Ranges& ranges = values[std::string(takeText(packed))];
    for (auto left = take<size_t>(packed); left > 0; --left) {
      const auto first = take<int64_t>(packed);
      ranges.emplace_back(first, take<int64_t>(packed));
    }
    coalesce(ranges);
  }
}

void Facts::write(JsonWriter& json) const {
  json.key("environment").open('{');
  json.key("facts").open('{');
  for (const auto& [name, values] : values_) {
    json.key(name).open('[');
    for (const auto& [value, ranges] : values) {
      json.open('{');
      json.key("ranks").text(rangesText(ranges));
      json.key("value").text(value);
      json.close('}');
    }
    json.close(']');
  }
  json.close('}');
  json.close('}');
}

std::string rangesText(std::vector<std::pair<int64_t, int64_t>> ranges) {
  coalesce(ranges);
  std::string text;
  for (const auto& [first, last] : ranges) {
    text += (text.empty() ? "" : ",") + std::to_string(first);
    if (last > first) text += "-" + std::to_string(last);
  }
  return text;
}

}  // namespace rankgauge
