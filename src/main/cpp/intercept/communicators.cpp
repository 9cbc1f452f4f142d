#include "intercept/communicators.h"

#include <map>
#include <mutex>
#include <optional>

#include "base/errors.h"
#include "intercept/freed_handles.h"
#include "intercept/owned_group.h"

namespace rankgauge {
namespace {

// The peers that have been asked for, by communicator and rank. No MPI call is made under the lock,
// since MPI may hold a lock of its own while it calls `forget`.
std::mutex lock;
// Never destroyed: MPI may be finalized while the process exits.
auto& translations = *new std::map<int64_t, std::map<int, Peer>>();

int forget(MPI_Comm /*comm*/, int /*key*/, void* handle, void* /*state*/) {
  recorder::forgetCommunicator(toLong(handle));
  const std::lock_guard guard(lock);
  translations.erase(toLong(handle));
  return MPI_SUCCESS;
}

// An attribute sees every way of freeing a communicator. Its key is freed at once, because a key
// does not outlive its session.
void forgetWhenFreed(MPI_Comm comm) {
  int key = MPI_KEYVAL_INVALID;
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &key, nullptr);
  PMPI_Comm_set_attr(comm, key, fromLong<void*>(toLong(comm)));
  PMPI_Comm_free_keyval(&key);
}

Peer translate(MPI_Comm comm, int rank, bool isFirstUse) {
  int isInter = 0;
  PMPI_Comm_test_inter(comm, &isInter);
  // A rank that only sends here must still be known as a member, to those that wait for any.
  if (isFirstUse) {
    const OwnedGroup own(PMPI_Comm_group, comm);
    // One rank is no group to itself, but it is to the other side of an intercommunicator.
    const Peer self = own.size() == 1 ? kNoPeer : own.asPeer(true);
    if (isInter == 0 && rank == kMembers) return self;
  }
  const OwnedGroup group(isInter != 0 ? PMPI_Comm_remote_group : PMPI_Comm_group, comm);
  if (rank == kMembers && (isInter == 0 || group.size() > 1)) return group.asPeer(isInter == 0);
  return group.translate(std::max(rank, 0), OwnedGroup::ofWorld());
}

}  // namespace

Peer peerOf(int64_t comm, int rank) {
  if (rank < 0 && rank != kMembers) return kNoPeer;
  if (comm == kWorldRanks || comm == toLong(MPI_COMM_WORLD)) return rank < 0 ? kAllRanks : rank;
  Peer peer = kAllRanks;
  errorOf([&] {
    std::unique_lock guard(lock);
    const auto [known, isNew] = translations.try_emplace(comm);
    if (const auto found = known->second.find(rank); found != known->second.end()) {
      peer = found->second;
      return;
    }
    guard.unlock();
    if (isNew) forgetWhenFreed(commOf(comm));
    peer = translate(commOf(comm), rank, isNew);
    guard.lock();
    translations[comm][rank] = peer;
  });
  return peer;
}

Peer peerIfAlive(int64_t comm, int rank) {
  if (comm != toLong(MPI_COMM_WORLD)) {
    const std::lock_guard guard(lock);
    if (translations.count(comm) == 0) return kNoPeer;
  }
  Peer peer = kNoPeer;
  freedHandles.unlessFreed(comm, [&] {
    int size = 0;
    if (comm == toLong(MPI_COMM_WORLD)) PMPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size == 0 || rank < size) peer = peerOf(comm, rank);
    return 0;
  });
  return peer;
}

void learnPeer(KnownPeer& known, int64_t comm, int rank) {
  known = {0, rank, kNoPeer, nullptr, 0};
  freedHandles.unlessFreed(comm, [&] {
    known = {comm, rank, peerOf(comm, rank), nullptr, 0};
    if (rank == kMembers) PMPI_Comm_size(commOf(comm), &known.commSize);
    return 0;
  });
  known.sent = recorder::sentMessagesTo(known.peer);
}

Peer membersOfWindow(MPI_Win window) { return OwnedGroup(PMPI_Win_get_group, window).asPeer(true); }

Peer membersOfFile(MPI_File file) { return OwnedGroup(PMPI_File_get_group, file).asPeer(true); }

std::vector<Peer> neighborsOf(MPI_Comm comm) {
  int topology = MPI_UNDEFINED;
  int count = 0;
  int rank = 0;
  std::vector<Peer> ranks;
  PMPI_Topo_test(comm, &topology);
  if (topology == MPI_CART) {
    PMPI_Cartdim_get(comm, &count);
    ranks.resize(2 * static_cast<size_t>(count));
    for (int axis = 0; axis < count; ++axis) {
      PMPI_Cart_shift(comm, axis, 1, &ranks[axis], &ranks[count + axis]);
    }
  } else if (topology == MPI_GRAPH) {
    PMPI_Comm_rank(comm, &rank);
    PMPI_Graph_neighbors_count(comm, rank, &count);
    ranks.resize(count + 1, MPI_PROC_NULL);
    PMPI_Graph_neighbors(comm, rank, count, ranks.data());
  } else if (topology == MPI_DIST_GRAPH) {
    int outgoing = 0;
    int weighted = 0;
    PMPI_Dist_graph_neighbors_count(comm, &count, &outgoing, &weighted);
    ranks.resize(count + outgoing + 1, MPI_PROC_NULL);
    std::vector<int> weights(ranks.size());
    PMPI_Dist_graph_neighbors(comm, count, ranks.data(), weights.data(), outgoing, &ranks[count],
                              &weights[count]);
  }
  for (Peer& neighbor : ranks) neighbor = peerOf(toLong(comm), neighbor);
  return ranks;
}

Peer rankWithin(MPI_Comm comm, Peer worldRank) {
  return OwnedGroup::ofWorld().translate(worldRank, OwnedGroup(PMPI_Comm_group, comm));
}

}  // namespace rankgauge
