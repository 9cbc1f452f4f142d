// A group of ranks that frees its handle, and that the recorder can name.
#pragma once

#include "intercept/communicators.h"

namespace rankgauge {

class OwnedGroup {
 public:
  template <class Handle>
  OwnedGroup(int (*get)(Handle, MPI_Group*), Handle handle) {
    get(handle, &group_);
  }
  explicit OwnedGroup(MPI_Group group) : group_(group) {}
  ~OwnedGroup() {
    if (group_ != MPI_GROUP_NULL && group_ != MPI_GROUP_EMPTY) PMPI_Group_free(&group_);
  }
  OwnedGroup(const OwnedGroup&) = delete;
  OwnedGroup& operator=(const OwnedGroup&) = delete;

  static OwnedGroup ofWorld() {
    int started = 0;
    int ended = 0;
    PMPI_Initialized(&started);
    PMPI_Finalized(&ended);
    if (groupOfSession != nullptr) return OwnedGroup(groupOfSession());
    return started != 0 && ended == 0 ? OwnedGroup(PMPI_Comm_group, MPI_COMM_WORLD)
                                      : OwnedGroup(MPI_GROUP_NULL);
  }

  int size() const {
    int size = 0;
    if (group_ != MPI_GROUP_NULL) PMPI_Group_size(group_, &size);
    return size;
  }

  Peer translate(int rank, const OwnedGroup& into) const {
    int translated = MPI_UNDEFINED;
    if (rank < size() && into.group_ != MPI_GROUP_NULL) {
      PMPI_Group_translate_ranks(group_, 1, &rank, into.group_, &translated);
    }
    return translated < 0 ? kNoPeer : translated;
  }

  // The group must not be empty.
  GroupKey keyIn(const OwnedGroup& world) const {
    return {size(), translate(0, world), hashOfMembers(world), translate(size() - 1, world)};
  }

  Peer asPeer(bool isMember) const {
    const OwnedGroup world = ofWorld();
    const int count = size();
    if (world.size() == 0 || (isMember && count == world.size())) return kAllRanks;
    if (count == 0 || (isMember && count == 1)) return kNoPeer;
    const GroupKey key = keyIn(world);
    return key[1] == kNoPeer && key[3] == kNoPeer ? kNoPeer : recorder::groupOf(key, isMember);
  }

 private:
  // Of every member of a small group, and of evenly spaced ones of a large one.
  int32_t hashOfMembers(const OwnedGroup& world) const {
    constexpr int kMembersAsked = 16;
    uint32_t hash = 0;
    for (int rank = 1; rank < size(); rank += 1 + size() / kMembersAsked)
      hash = (hash + translate(rank, world)) * 0x9E3779B1U;
    return static_cast<int32_t>(hash >> 2U);
  }

  MPI_Group group_ = MPI_GROUP_NULL;
};

}  // namespace rankgauge
