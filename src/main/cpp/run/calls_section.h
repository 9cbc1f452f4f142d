// The section `calls`: the MPI calls, summed over ranks.
#pragma once

#include <tuple>

#include "run/job_header.h"

namespace rankgauge {

class CallsSection {
 public:
  struct Sums {
    double count;
    double time;
    double bytes;
    // How many of the calls had MPI_PROC_NULL as their peer.
    double procNullCount;

    void add(const Sums& more);
  };

  void addRecording(int64_t rank);
  void merge(JsonReader& json);
  void write(JsonWriter& json, const Destination& destination) const;

  std::map<std::string, Sums> byFunction() const;

 private:
  // Region, size bucket, communicator size.
  using GroupKey = std::tuple<std::string, int64_t, int64_t>;

  std::map<std::string, std::map<GroupKey, Sums>> functions_;
};

}  // namespace rankgauge
