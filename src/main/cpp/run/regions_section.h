// The section `regions`: each rank's quantities and GPU times, by region.
#pragma once

#include <unordered_map>

#include "run/fold.h"
#include "run/job_header.h"

namespace rankgauge {

class RegionsSection {
 public:
  void addRecording(int64_t rank);
  void merge(JsonReader& json);
  void write(JsonWriter& json, const Destination& destination) const;

 private:
  using Rows = std::map<int64_t, RankRow>;

  Rows& rowsOf(const std::string& region);

  // In the order in which they were first seen.
  std::vector<std::string> names_;
  std::unordered_map<std::string, Rows> regions_;
};

}  // namespace rankgauge
