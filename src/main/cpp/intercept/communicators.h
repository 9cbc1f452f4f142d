// Turns a communicator's ranks into peers, with local calls only. Each function is for handles and
// ranks that MPI has just accepted.
#pragma once

#include <vector>

#include "abi/family.h"
#include "recorder/interface.h"

namespace rankgauge {

// For a program without MPI_COMM_WORLD: makes the group of all ranks, or is null.
inline MPI_Group (*groupOfSession)();

// The whole communicator, or the remote group of an intercommunicator.
constexpr int kMembers = MPI_ANY_SOURCE;

// As a communicator, this has the world's ranks, also where there is no MPI_COMM_WORLD.
constexpr int64_t kWorldRanks = 1;

Peer peerOf(int64_t comm, int rank);
Peer membersOfWindow(MPI_Win window);
Peer membersOfFile(MPI_File file);
std::vector<Peer> neighborsOf(MPI_Comm comm);

// The rank that a world rank has in an intracommunicator, or kNoPeer.
Peer rankWithin(MPI_Comm comm, Peer worldRank);

void learnPeer(KnownPeer& known, int64_t comm, int rank);

inline KnownPeer& slotOf(ThreadCounters& own, int64_t comm, int rank) {
  const uint64_t start = static_cast<uint64_t>(comm) * 0x9E3779B97F4A7C15 >> 56U;
  return own.knownPeers[(start + rank) % ThreadCounters::kKnownPeers];
}

// peerOf through the thread's cache. The result lasts until the next call.
__attribute__((always_inline)) inline const KnownPeer& knownPeer(ThreadCounters& own, int64_t comm,
                                                                 int rank) {
  KnownPeer& known = slotOf(own, comm, rank);
  if (__builtin_expect(known.comm != comm || known.rank != rank, false))
    learnPeer(known, comm, rank);
  return known;
}

// For a communicator that may have been freed since: kNoPeer if it was, or has no such rank.
Peer peerIfAlive(int64_t comm, int rank);

}  // namespace rankgauge
