#include <algorithm>
#include <cstring>
#include <memory>
#include <numeric>
#include <vector>

#include "mpi/convert.h"

namespace rankgauge::binding {
namespace {

// Predefined operators refuse derived types, so a long reduction goes in pieces.
template <class Reduce>
inline int inPieces(int64_t send, int64_t receive, int64_t count, int64_t type, Reduce reduce) {
  constexpr int kPiece = 1 << 28;
  while (__builtin_expect(count > kPiece, false)) {
    const int code = reduce(pointer(send), pointer(receive), kPiece);
    if (code != MPI_SUCCESS) return code;
    const int64_t bytes = kPiece * extentOf(typeOf(type));
    send += send == IN_PLACE ? 0 : bytes;
    receive += bytes;
    count -= kPiece;
  }
  return reduce(pointer(send), pointer(receive), static_cast<int>(count));
}

struct Blocks {
  int size;
  const int64_t* counts;
  const int64_t* offsets;
};

int allGatherSmall(const void* send, void* receive, const Blocks& blocks, int64_t type,
                   int64_t comm) {
  static thread_local std::vector<int> narrow;
  narrow.assign(blocks.counts, blocks.counts + blocks.size);
  narrow.insert(narrow.end(), blocks.offsets, blocks.offsets + blocks.size);
  return RANKGAUGE_CALL(Allgatherv, send, narrow[commRank(comm)], typeOf(type), receive,
                        narrow.data(), narrow.data() + blocks.size, typeOf(type), commOf(comm));
}

// Offsets may differ between ranks, so a rank with large ones must still make the others' call.
int allGatherPacked(int64_t send, int64_t receive, const Blocks& blocks, int64_t type,
                    int64_t comm) {
  const int64_t extent = extentOf(typeOf(type));
  std::vector<int64_t> starts(blocks.size + 1);
  std::partial_sum(blocks.counts, blocks.counts + blocks.size, starts.begin() + 1);
  const std::unique_ptr<char[]> packed(new (std::nothrow) char[starts.back() * extent]);
  if (!packed) return MPI_ERR_NO_MEM;
  const int rank = commRank(comm);
  const int64_t own = send == IN_PLACE ? receive + blocks.offsets[rank] * extent : send;
  memcpy(&packed[starts[rank] * extent], pointer(own), blocks.counts[rank] * extent);
  const int code = allGatherSmall(send == IN_PLACE ? MPI_IN_PLACE : pointer(send), packed.get(),
                                  {blocks.size, blocks.counts, starts.data()}, type, comm);
  for (int i = 0; i < blocks.size && code == MPI_SUCCESS; ++i) {
    memcpy(pointer(receive + blocks.offsets[i] * extent), &packed[starts[i] * extent],
           blocks.counts[i] * extent);
  }
  return code;
}

int allGatherByBroadcasts(int64_t send, int64_t receive, const Blocks& blocks, int64_t type,
                          int64_t comm) {
  const int64_t extent = extentOf(typeOf(type));
  const int rank = commRank(comm);
  int code = MPI_SUCCESS;
  for (int root = 0; root < blocks.size && code == MPI_SUCCESS; ++root) {
    const int64_t block = receive + blocks.offsets[root] * extent;
    if (root == rank && send != IN_PLACE) {
      memcpy(pointer(block), pointer(send), blocks.counts[root] * extent);
    }
    code = broadcast(block, blocks.counts[root], type, root, comm);
  }
  return code;
}

}  // namespace

int barrier(int64_t comm) noexcept { return RANKGAUGE_CALL(Barrier, commOf(comm)); }

int broadcast(int64_t data, int64_t count, int64_t type, int root, int64_t comm) noexcept {
  const Elements all(count, type);
  return RANKGAUGE_CALL(Bcast, pointer(data), all.count(), all.type(), root, commOf(comm));
}

int allReduce(int64_t send, int64_t receive, int64_t count, int64_t type, int64_t op,
              int64_t comm) noexcept {
  return inPieces(send, receive, count, type, [=](const void* from, void* to, int length) {
    return RANKGAUGE_CALL(Allreduce, from, to, length, typeOf(type), opOf(op), commOf(comm));
  });
}

int reduce(int64_t send, int64_t receive, int64_t count, int64_t type, int64_t op, int root,
           int64_t comm) noexcept {
  return inPieces(send, receive, count, type, [=](const void* from, void* to, int length) {
    return RANKGAUGE_CALL(Reduce, from, to, length, typeOf(type), opOf(op), root, commOf(comm));
  });
}

int allGatherV(int64_t send, int64_t receive, int64_t blocks, int64_t type, int64_t comm) noexcept {
  const int size = commSize(comm);
  const Blocks all{size, words(blocks), words(blocks) + size};
  if (std::accumulate(all.counts, all.counts + size, int64_t{0}) > INT_MAX) {
    return allGatherByBroadcasts(send, receive, all, type, comm);
  }
  if (*std::max_element(all.offsets, all.offsets + size) > INT_MAX) {
    return allGatherPacked(send, receive, all, type, comm);
  }
  return allGatherSmall(pointer(send), pointer(receive), all, type, comm);
}

}  // namespace rankgauge::binding
