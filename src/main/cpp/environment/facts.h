// Facts about a job's environment. The format is described in docs/files.md.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runfile/json_writer.h"

namespace rankgauge {

// One process's, as lines of name=value.
class OwnFacts {
 public:
  OwnFacts() = default;
  explicit OwnFacts(std::string lines) : lines_(std::move(lines)) {}

  // What is not printable UTF-8 becomes a question mark, and a very long value is cut.
  void add(std::string_view name, std::string_view value);
  void add(std::string_view name, int64_t value) { add(name, std::to_string(value)); }
  void addUnlessEmpty(std::string_view name, std::string_view value) {
    if (!value.empty()) add(name, value);
  }

  const std::string& lines() const { return lines_; }

 private:
  std::string lines_;
};

// Many ranks'. Each distinct value is there once, with its ranks as ranges.
class Facts {
 public:
  void add(const OwnFacts& own, int64_t rank);

  std::string pack() const;
  void merge(std::string_view packed);

  // As the member `environment`.
  void write(JsonWriter& json) const;

 private:
  using Ranges = std::vector<std::pair<int64_t, int64_t>>;

  std::map<std::string, std::map<std::string, Ranges>> values_;
};

// Such as 0-2,5. The ranges may be in any order, and touch.
std::string rangesText(std::vector<std::pair<int64_t, int64_t>> ranges);

}  // namespace rankgauge
