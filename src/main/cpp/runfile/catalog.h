// The part of a run that ranks merge by name: which regions there are, the MPI calls in them, and
// the facts.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "environment/facts.h"
#include "recorder/records.h"

namespace rankgauge {

class Catalog {
 public:
  // Function, index into regions(), size bucket, communicator size.
  using CallKey = std::tuple<std::string, int64_t, int64_t, int64_t>;

  struct CallSums {
    double count;
    double time;
    double bytes;
    // How many of them had MPI_PROC_NULL as their peer.
    double procNullCount;

    void add(const CallSums& more) {
      count += more.count;
      time += more.time;
      bytes += more.bytes;
      procNullCount += more.procNullCount;
    }
  };

  Facts facts;

  // In the order in which they were first added.
  const std::vector<std::string>& regions() const { return regions_; }
  const std::map<CallKey, CallSums>& calls() const { return calls_; }

  int64_t addRegion(std::string_view name);
  void addCalls(const CallKey& key, const CallSums& sums) { calls_[key].add(sums); }

  // Adds the facts of where a rank is, which it does not know by itself.
  void addPlace(int64_t rank, int64_t node, int64_t ranksOnNode);

  std::string pack() const;
  void merge(std::string_view packed);

 private:
  std::vector<std::string> regions_;
  std::unordered_map<std::string, int64_t> regionIndex_;
  std::map<CallKey, CallSums> calls_;
};

// What this process has recorded.
struct OwnRecording {
  Catalog catalog;
  std::unordered_map<std::string, RankRecord> regions;
  // By region too.
  std::unordered_map<std::string, std::vector<DeviceRecord>> devices;

  static OwnRecording read();

  // Adds a rank's facts to the catalog, and those that only the recording knows.
  void addFacts(OwnFacts facts, int rank);

  // Appends its uses of devices in a region, as those of that row.
  void listDevices(const std::string& region, int64_t row, std::vector<UseInRow>& uses) const;

  std::string pack() const;
  static OwnRecording unpack(std::string_view packed);
};

}  // namespace rankgauge
