// The collectives that move data and combine none.
#include <cstring>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "jni/mpi/convert.h"

namespace rankgauge::binding {
namespace {

// Other ranks may have small offsets and call MPI_Allgatherv, so a rank with large offsets must
// call it too, on a packed copy.
int allGatherPacked(char* data, const int64_t* counts, const int64_t* offsets, int64_t type,
                    int64_t comm) {
  const int size = commSize(comm);
  const int64_t extent = extentOf(typeOf(type));
  const std::vector<int> narrow(counts, counts + size);
  std::vector<int> starts(size + 1);
  std::partial_sum(narrow.begin(), narrow.end(), starts.begin() + 1);
  const std::unique_ptr<char[]> packed(new (std::nothrow) char[starts.back() * extent]);
  if (!packed) return MPI_ERR_NO_MEM;
  // Packs all blocks, so that a block keeps its contents if its rank sends less.
  for (int i = 0; i < size; ++i) {
    memcpy(&packed[starts[i] * extent], data + offsets[i] * extent, counts[i] * extent);
  }
  const int code = RANKGAUGE_CALL(Allgatherv, MPI_IN_PLACE, 0, typeOf(type), packed.get(),
                                  narrow.data(), starts.data(), typeOf(type), commOf(comm));
  for (int i = 0; i < size && code == MPI_SUCCESS; ++i) {
    memcpy(data + offsets[i] * extent, &packed[starts[i] * extent], counts[i] * extent);
  }
  return code;
}

}  // namespace

int barrier(int64_t comm, int64_t request) noexcept {
  return RANKGAUGE_COLLECTIVE(request, Barrier, Ibarrier, commOf(comm));
}

int broadcast(int64_t data, int64_t count, int64_t type, int root, int64_t comm,
              int64_t request) noexcept {
  const Elements all(count, type);
  return RANKGAUGE_COLLECTIVE(request, Bcast, Ibcast, pointer(data), all.count(), all.type(),
                              rankOf(root), commOf(comm));
}

#define RANKGAUGE_EXCHANGE(name, startName, ...) \
  RANKGAUGE_COLLECTIVE(request, name, startName, __VA_ARGS__, commOf(comm))

int exchange(int how, int64_t send, int64_t sendCount, int64_t sendType, int64_t receive,
             int64_t receiveCount, int64_t receiveType, int root, int64_t comm,
             int64_t request) noexcept {
  const Elements outgoing(sendCount, sendType);
  const Elements incoming(receiveCount, receiveType);
#define RANKGAUGE_SIDES                                                                 \
  pointer(send), outgoing.count(), outgoing.type(), pointer(receive), incoming.count(), \
      incoming.type()
  switch (how) {
    case GATHER:
      return RANKGAUGE_EXCHANGE(Gather, Igather, RANKGAUGE_SIDES, rankOf(root));
    case SCATTER:
      return RANKGAUGE_EXCHANGE(Scatter, Iscatter, RANKGAUGE_SIDES, rankOf(root));
    case ALL_GATHER:
      return RANKGAUGE_EXCHANGE(Allgather, Iallgather, RANKGAUGE_SIDES);
    case ALL_TO_ALL:
      return RANKGAUGE_EXCHANGE(Alltoall, Ialltoall, RANKGAUGE_SIDES);
    case NEIGHBOR_ALL_GATHER:
      return RANKGAUGE_EXCHANGE(Neighbor_allgather, Ineighbor_allgather, RANKGAUGE_SIDES);
    default:
      return RANKGAUGE_EXCHANGE(Neighbor_alltoall, Ineighbor_alltoall, RANKGAUGE_SIDES);
  }
}

int exchangeBlocks(int how, int64_t send, int sendCount, int64_t sendTable, int64_t sendType,
                   int64_t receive, int receiveCount, int64_t receiveTable, int64_t receiveType,
                   int root, int64_t comm, int64_t request) noexcept {
  const auto* outgoing = reinterpret_cast<const int*>(sendTable);
  const auto* incoming = reinterpret_cast<const int*>(receiveTable);
  const int* sendOffsets = outgoing == nullptr ? nullptr : outgoing + sendCount;
  const int* receiveOffsets = incoming == nullptr ? nullptr : incoming + receiveCount;
  if (kLoneGatherIgnoresOffset && how == ALL_GATHER && receiveCount == 1 && incoming != nullptr) {
    static const int kStart = 0;
    receive += *std::exchange(receiveOffsets, &kStart) * extentOf(typeOf(receiveType));
  }
#define RANKGAUGE_SEND_ONE pointer(send), sendCount, typeOf(sendType)
#define RANKGAUGE_SEND_MANY pointer(send), outgoing, sendOffsets, typeOf(sendType)
#define RANKGAUGE_RECEIVE_MANY pointer(receive), incoming, receiveOffsets, typeOf(receiveType)
  switch (how) {
    case GATHER:
      return RANKGAUGE_EXCHANGE(Gatherv, Igatherv, RANKGAUGE_SEND_ONE, RANKGAUGE_RECEIVE_MANY,
                                rankOf(root));
    case SCATTER:
      return RANKGAUGE_EXCHANGE(Scatterv, Iscatterv, RANKGAUGE_SEND_MANY, pointer(receive),
                                receiveCount, typeOf(receiveType), rankOf(root));
    case ALL_GATHER:
      return RANKGAUGE_EXCHANGE(Allgatherv, Iallgatherv, RANKGAUGE_SEND_ONE,
                                RANKGAUGE_RECEIVE_MANY);
    case ALL_TO_ALL:
      return RANKGAUGE_EXCHANGE(Alltoallv, Ialltoallv, RANKGAUGE_SEND_MANY, RANKGAUGE_RECEIVE_MANY);
    case NEIGHBOR_ALL_GATHER:
      return RANKGAUGE_EXCHANGE(Neighbor_allgatherv, Ineighbor_allgatherv, RANKGAUGE_SEND_ONE,
                                RANKGAUGE_RECEIVE_MANY);
    default:
      return RANKGAUGE_EXCHANGE(Neighbor_alltoallv, Ineighbor_alltoallv, RANKGAUGE_SEND_MANY,
                                RANKGAUGE_RECEIVE_MANY);
  }
}

int allGatherLarge(int64_t data, const int64_t* blocks, int64_t type, int64_t comm) noexcept {
  const int size = commSize(comm);
  const int64_t* offsets = blocks + size;
  if (std::accumulate(blocks, offsets, int64_t{0}) <= INT_MAX) {
    return allGatherPacked(static_cast<char*>(pointer(data)), blocks, offsets, type, comm);
  }
  int code = MPI_SUCCESS;
  for (int root = 0; root < size && code == MPI_SUCCESS; ++root) {
    code =
        broadcast(data + offsets[root] * extentOf(typeOf(type)), blocks[root], type, root, comm, 0);
  }
  return code;
}

}  // namespace rankgauge::binding
