// The section `states`: what each rank was doing at the instants that all ranks share.
#pragma once

#include <functional>
#include <tuple>

#include "base/distinct_values.h"
#include "base/instants.h"
#include "recorder/records.h"
#include "run/job_header.h"

namespace rankgauge {

class StatesSection {
 public:
  void addRecording(int64_t rank);
  void merge(JsonReader& json);
  void write(JsonWriter& json, const Destination& destination) const;

  // From world ranks to those of the run; kNoPeer for a rank that is not in it.
  void renumberPeers(const std::function<Peer(Peer)>& rankInRun);

 private:
  class Recording;

  struct Activity {
    std::string state;
    std::string function;
    std::string site;
    std::vector<std::string> regions;
    bool accessesFile = false;

    bool operator<(const Activity& other) const {
      return std::tie(state, function, site, regions, accessesFile) <
             std::tie(other.state, other.function, other.site, other.regions, other.accessesFile);
    }
  };

  struct Sample {
    int32_t activity;
    int32_t peers;
    int64_t left;
  };

  // In its lists of peers, 2n is rank n and 2n + 1 is group n.
  struct Rank {
    instants::Cells cells{};
    std::optional<int64_t> clockError;
    std::vector<int64_t> groups;
    std::vector<std::vector<int64_t>> peerLists;
    std::vector<Sample> samples;
  };

  int levelFor(int64_t worldSize) const;
  static Activity readActivity(JsonReader& json);
  static std::pair<int64_t, Rank> readRank(JsonReader& json);
  void writeActivities(JsonWriter& json, bool namesSites) const;
  static void writeRank(JsonWriter& json, int64_t number, Rank rank, int level);

  DistinctValues<Activity> activities_;
  // Their keys; that of all ranks is empty.
  DistinctValues<std::vector<int64_t>> groups_;
  std::map<int64_t, Rank> ranks_;
};

}  // namespace rankgauge
