// The words for ranks, calls and communicators.
#pragma once

#include "status/wait_graph.h"

namespace rankgauge::status {

using RankSet = std::vector<int32_t>;

// Such as 0-2,5.
std::string rangesOf(const RankSet& ranks);
// Such as "ranks 0-2,5", and cut if it is long. There is at least one, and each comes once.
std::string named(const RankSet& ranks);
std::string named(int64_t rank);
std::string capitalized(std::string text);

class PlaceWords {
 public:
  // It reads the debug information for all of the job's sites.
  explicit PlaceWords(const WaitGraph& graph);

  const std::string& nameOf(const std::string& site) const { return sites_.at(site); }
  // Such as "MPI_Recv at solve.c:12".
  std::string placeOf(const HeldCall& call) const;
  // Such as "computes in relax (solve.c:40)", of the thread that the place describes.
  std::string activityOf(const RankPlace& place) const;
  // Such as "has called MPI_Finalize at solve.c:90", or "waits in" and its call.
  std::string stateOf(int64_t rank) const;
  // Its name, or its members.
  const std::string& nameOf(const Membership& comm);

  static std::vector<std::string> stackOf(const RankPlace& place);

 private:
  std::string at(const std::string& site) const;

  const WaitGraph& graph_;
  std::map<std::string, std::string> sites_;
  std::unordered_map<int64_t, std::string> communicators_;
};

}  // namespace rankgauge::status
