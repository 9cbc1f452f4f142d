// The section `environment`: each distinct value of a fact, with the ranks that have it.
#pragma once

#include "base/ranges.h"
#include "environment/facts.h"
#include "run/job_header.h"

namespace rankgauge {

class EnvironmentSection {
 public:
  // The facts that only the recorder knows: the rank's threads, and the GPUs that it has used.
  void addRecording(int64_t rank);
  void merge(JsonReader& json);
  void write(JsonWriter& json, const Destination& destination) const;

  void add(const RankFacts& facts, int64_t rank);
  // The facts `node` and `ranksOnNode`, which no rank knows by itself.
  void addNodes(const JobHeader& job, const Placement& placement);

 private:
  std::map<std::string, std::map<std::string, Ranges>> facts_;
};

}  // namespace rankgauge
