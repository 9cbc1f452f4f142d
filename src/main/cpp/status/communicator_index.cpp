#include "status/communicator_index.h"

#include <algorithm>

namespace rankgauge::status {
namespace {

std::pair<int64_t, int64_t> slotOf(const Member& member) {
  return {member.own->side, member.own->rank};
}

}  // namespace

CommunicatorIndex::CommunicatorIndex(const JobPlaces& job) : worldSize_(job.worldSize) {
  for (int64_t rank = 0; rank < job.worldSize; ++rank) {
    int64_t index = 0;
    for (const Membership& own : job.at(rank).communicators)
      all_[own.id].members.push_back({rank, index++, &own});
  }
  for (auto& [id, comm] : all_) {
    std::vector<Member>& members = comm.members;
    std::sort(members.begin(), members.end(),
              [](const Member& one, const Member& other) { return slotOf(one) < slotOf(other); });
    const auto collide = [](const Member& one, const Member& other) {
      return slotOf(one) == slotOf(other);
    };
    comm.isComplete = members.size() == static_cast<uint64_t>(members[0].own->size) +
                                            static_cast<uint64_t>(members[0].own->remoteSize);
    if (std::adjacent_find(members.begin(), members.end(), collide) != members.end()) comm = {};
  }
}

const Member* CommunicatorIndex::peerOf(const Membership& own, int64_t rank) const {
  const std::vector<Member>& members = of(own).members;
  const std::pair slot(sideOfPeers(own), rank);
  const auto found = std::partition_point(
      members.begin(), members.end(), [&](const Member& member) { return slotOf(member) < slot; });
  return found != members.end() && slotOf(*found) == slot ? &*found : nullptr;
}

int64_t CommunicatorIndex::worldRankOf(const Membership& own, int64_t rank) const {
  if (own.id == kWorldId) return rank >= 0 && rank < worldSize_ ? rank : -1;
  const Member* peer = peerOf(own, rank);
  return peer == nullptr ? -1 : peer->worldRank;
}

}  // namespace rankgauge::status
