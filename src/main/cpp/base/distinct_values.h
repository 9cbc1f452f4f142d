#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace rankgauge {

// Numbers distinct values from 0, in the order in which they come.
template <class Value>
class DistinctValues {
 public:
  int32_t numberOf(const Value& value) {
    const auto [entry, isNew] = numbers_.try_emplace(value, values_.size());
    if (isNew) values_.push_back(value);
    return entry->second;
  }

  bool contains(const Value& value) const { return numbers_.count(value) > 0; }
  const std::vector<Value>& values() const { return values_; }

 private:
  std::map<Value, int32_t> numbers_;
  std::vector<Value> values_;
};

}  // namespace rankgauge
