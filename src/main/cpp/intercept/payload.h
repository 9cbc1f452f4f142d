// How many bytes a call moved, and over how many ranks. docs/metrics.md defines the bytes of each
// kind of call. This runs only after the call has succeeded, and reads only arguments that MPI has
// checked on this rank: any other may be garbage, and asking MPI about it would end the job.
#pragma once

#include <tuple>

#include "abi/family.h"
#include "intercept/freed_handles.h"
#include "intercept/shapes.h"
#include "recorder/interface.h"

namespace rankgauge {

struct Payload {
  uint64_t bytes = 0;
  uint32_t commSize = 0;
};

inline uint64_t sizeOfLiving(MPI_Datatype type) {
  MPI_Count size = 0;
  PMPI_Type_size_x(type, &size);
  return size > 0 ? size : 0;
}

__attribute__((noinline)) inline uint64_t sizeOf(MPI_Datatype type) {
  return freedHandles.unlessFreed(toLong(type), [type] { return sizeOfLiving(type); });
}

inline uint64_t bytesOf(int64_t count, MPI_Datatype type) {
  if (count <= 0) return 0;
  if (__builtin_expect(type == MPI_DOUBLE, true)) return count * sizeof(double);
  if (type == MPI_INT) return count * sizeof(int);
  if (type == MPI_BYTE || type == MPI_CHAR) return count;
  return count * sizeOf(type);
}

template <class Count>
int64_t sumOf(const Count* counts, int length) {
  int64_t sum = 0;
  for (int i = 0; i < length; ++i) sum += counts[i];
  return sum;
}

// The ranks that take part in a collective call, asked for only as needed.
class Peers {
 public:
  Peers(MPI_Comm comm, int size, bool neighbors)
      : comm_(comm), neighbors_(neighbors), size_(size) {}

  int size() const { return size_; }

  int rank() const {
    int rank = 0;
    PMPI_Comm_rank(comm_, &rank);
    return rank;
  }

  // How many blocks an all-to-all sends.
  int destinations() const {
    if (neighbors_) return neighborCount();
    int inter = 0;
    int count = size_;
    PMPI_Comm_test_inter(comm_, &inter);
    if (inter != 0) PMPI_Comm_remote_size(comm_, &count);
    return count;
  }

  // Past the edge of a grid that is not periodic, a neighbour is MPI_PROC_NULL.
  bool isRank(int destination) const {
    int topology = MPI_UNDEFINED;
    if (neighbors_) PMPI_Topo_test(comm_, &topology);
    if (topology != MPI_CART) return true;
    int ends[2] = {};
    PMPI_Cart_shift(comm_, destination / 2, 1, &ends[0], &ends[1]);
    return ends[destination % 2] != MPI_PROC_NULL;
  }

  bool areNeighbors() const { return neighbors_; }

 private:
  int neighborCount() const {
    int topology = MPI_UNDEFINED;
    int count = 0;
    int unused = 0;
    PMPI_Topo_test(comm_, &topology);
    if (topology == MPI_CART) {
      PMPI_Cartdim_get(comm_, &count);
      return 2 * count;
    }
    if (topology == MPI_GRAPH) PMPI_Graph_neighbors_count(comm_, rank(), &count);
    if (topology == MPI_DIST_GRAPH)
      PMPI_Dist_graph_neighbors_count(comm_, &unused, &count, &unused);
    return count;
  }

  MPI_Comm comm_;
  bool neighbors_;
  int size_;
};

template <size_t kCount, size_t kType, class Args>
uint64_t bytesAt(const Args& args) {
  return bytesOf(std::get<kCount>(args), std::get<kType>(args));
}

// The block of this rank, in a call with one block per rank.
template <size_t kCounts, size_t kType, class Args>
uint64_t ownBlockAt(const Args& args, const Peers& peers) {
  return bytesOf(std::get<kCounts>(args)[peers.rank()], std::get<kType>(args));
}

template <Shape kShape, size_t kCounts, size_t kTypes, class Args>
uint64_t allBlocksAt(const Args& args, const Peers& peers) {
  const int blocks = peers.destinations();
  if constexpr (kShape == Shape::kAllToAll) {
    int ranks = blocks;
    for (int i = 0; i < blocks && peers.areNeighbors(); ++i) ranks -= peers.isRank(i) ? 0 : 1;
    return ranks == 0 ? 0 : ranks * bytesAt<kCounts, kTypes>(args);
  } else if constexpr (kShape == Shape::kAllToAllV) {
    int64_t count = 0;
    for (int i = 0; i < blocks; ++i) count += peers.isRank(i) ? std::get<kCounts>(args)[i] : 0;
    return bytesOf(count, std::get<kTypes>(args));
  } else {
    uint64_t bytes = 0;
    for (int i = 0; i < blocks; ++i) {
      if (peers.isRank(i)) bytes += bytesOf(std::get<kCounts>(args)[i], std::get<kTypes>(args)[i]);
    }
    return bytes;
  }
}

template <Shape kShape, class Args>
uint64_t collectiveBytes(const Args& args, const Peers& peers) {
  using std::get;
  if constexpr (kShape == Shape::kBarrier) {
    return 0;
  } else if constexpr (kShape == Shape::kBroadcast) {
    return bytesAt<1, 2>(args);
  } else if constexpr (kShape == Shape::kReduce) {
    return bytesAt<2, 3>(args);
  } else if constexpr (kShape == Shape::kReduceScatter) {
    return bytesOf(sumOf(get<2>(args), peers.size()), get<3>(args));
  } else if constexpr (kShape == Shape::kReduceScatterBlock) {
    return peers.size() * bytesAt<2, 3>(args);
  } else if constexpr (kShape == Shape::kGather || kShape == Shape::kAllGather) {
    return get<0>(args) == MPI_IN_PLACE ? bytesAt<4, 5>(args) : bytesAt<1, 2>(args);
  } else if constexpr (kShape == Shape::kGatherV || kShape == Shape::kAllGatherV) {
    return get<0>(args) == MPI_IN_PLACE ? ownBlockAt<4, 6>(args, peers) : bytesAt<1, 2>(args);
  } else if constexpr (kShape == Shape::kScatter) {
    return get<3>(args) == MPI_IN_PLACE ? bytesAt<1, 2>(args) : bytesAt<4, 5>(args);
  } else if constexpr (kShape == Shape::kScatterV) {
    return get<4>(args) == MPI_IN_PLACE ? ownBlockAt<1, 3>(args, peers) : bytesAt<5, 6>(args);
  } else {
    constexpr size_t kType = kShape == Shape::kAllToAll ? 2 : 3;
    return get<0>(args) == MPI_IN_PLACE ? allBlocksAt<kShape, kType + 2, 2 * kType + 1>(args, peers)
                                        : allBlocksAt<kShape, 1, kType>(args, peers);
  }
}

template <Shape kShape, bool kRooted, bool kNeighbors, class Args>
Payload collectivePayload(const Args& args, int commSize) {
  constexpr size_t kComm = commIndex(kShape, kRooted);
  const Peers peers(std::get<kComm>(args), commSize, kNeighbors);
  const auto size = static_cast<uint32_t>(peers.size());
  if constexpr (kRooted) {
    // Across an intercommunicator, the root's group has no block of its own.
    const int root = std::get<kComm - 1>(args);
    if (root == MPI_PROC_NULL || (root == MPI_ROOT && kShape != Shape::kBroadcast))
      return {0, size};
  }
  return {collectiveBytes<kShape>(args, peers), size};
}

// The position of the rank that a call sends to or accesses; 0 if it names none.
constexpr size_t peerIndex(Shape shape) {
  switch (shape) {
    case Shape::kSend:
    case Shape::kFetchAndOp:
      return 3;
    case Shape::kPartitions:
    case Shape::kCompareAndSwap:
      return 4;
    case Shape::kBufferAt4:
      return 6;
    default:
      return 0;
  }
}

template <Shape kShape, class Args>
Payload pointPayload(const Args& args) {
  using std::get;
  if constexpr (peerIndex(kShape) != 0) {
    if (__builtin_expect(get<peerIndex(kShape)>(args) == MPI_PROC_NULL, false)) {
      return {0, kProcNull};
    }
  }
  if constexpr (kShape == Shape::kSend) {
    return {bytesAt<1, 2>(args)};
  } else if constexpr (kShape == Shape::kReceive) {
    const MPI_Status& status = *get<std::tuple_size_v<Args> - 1>(args);
    if (__builtin_expect(status.MPI_SOURCE == MPI_PROC_NULL, false)) return {0, kProcNull};
    return {static_cast<uint64_t>(receivedBytes(status))};
  } else if constexpr (kShape >= Shape::kBuffer && kShape <= Shape::kBufferAt4) {
    constexpr size_t kCount = 1 + static_cast<size_t>(kShape) - static_cast<size_t>(Shape::kBuffer);
    return {bytesAt<kCount, kCount + 1>(args)};
  } else if constexpr (kShape == Shape::kPartitions) {
    return {get<1>(args) * bytesAt<2, 3>(args)};
  } else if constexpr (kShape == Shape::kFetchAndOp) {
    return {bytesOf(1, get<2>(args))};
  } else if constexpr (kShape == Shape::kCompareAndSwap) {
    return {bytesOf(1, get<3>(args))};
  } else {
    return {};
  }
}

}  // namespace rankgauge
