// The section `traffic`: the point-to-point messages from each rank to each of its peers.
#pragma once

#include <functional>

#include "recorder/records.h"
#include "run/job_header.h"

namespace rankgauge {

class TrafficSection {
 public:
  void addRecording(int64_t rank);
  void merge(JsonReader& json);
  void write(JsonWriter& json, const Destination& destination) const;

  // As in StatesSection.
  void renumberPeers(const std::function<Peer(Peer)>& rankInRun);

 private:
  struct Pair {
    int64_t from;
    int64_t to;
    int64_t count;
    int64_t bytes;
  };

  static std::vector<Pair> largestOf(std::vector<Pair> pairs, int64_t worldSize);

  // By sender.
  std::map<int64_t, std::vector<Pair>> pairs_;
};

}  // namespace rankgauge
