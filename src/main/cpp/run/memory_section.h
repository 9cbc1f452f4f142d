// The section `memory`: each rank's greatest resident size by the end of each eighth of its time.
#pragma once

#include "recorder/records.h"
#include "run/job_header.h"

namespace rankgauge {

class MemorySection {
 public:
  void addRecording(int64_t rank);
  void merge(JsonReader& json);
  void write(JsonWriter& json, const Destination& destination) const;

 private:
  std::map<int64_t, MemoryGrowth> ranks_;
};

}  // namespace rankgauge
