// Puts a job's communicators together from what each rank says of its own part in them.
#pragma once

#include <unordered_map>

#include "status/job_places.h"

namespace rankgauge::status {

struct Member {
  int64_t worldRank;
  // Its index among that rank's communicators, and the entry there.
  int64_t comm;
  const Membership* own;
};

struct JobCommunicator {
  // By side and rank. None if the ranks contradict each other.
  std::vector<Member> members;
  bool isComplete = false;
};

class CommunicatorIndex {
 public:
  explicit CommunicatorIndex(const JobPlaces& job);

  const JobCommunicator& of(const Membership& own) const { return all_.at(own.id); }
  // The member that `own` calls by that rank; null if it is not known.
  const Member* peerOf(const Membership& own, int64_t rank) const;
  // -1 if it is not known.
  int64_t worldRankOf(const Membership& own, int64_t rank) const;

 private:
  int64_t worldSize_;
  std::unordered_map<int64_t, JobCommunicator> all_;
};

// The side on which a member's peers are.
inline int64_t sideOfPeers(const Membership& own) {
  return own.remoteSize > 0 ? own.side ^ 1 : own.side;
}

}  // namespace rankgauge::status
