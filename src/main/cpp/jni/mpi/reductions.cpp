#include "jni/mpi/convert.h"

namespace rankgauge::binding {
namespace {

template <class Reduce>
inline int inPieces(int64_t send, int64_t receive, int64_t count, int64_t type, int64_t request,
                    Reduce reduce) {
  if (request == 0)
    return reduceInPieces(pointer(send), pointer(receive), count, typeOf(type), reduce);
  return count > INT_MAX ? MPI_ERR_COUNT
                         : reduce(pointer(send), pointer(receive), static_cast<int>(count));
}

}  // namespace

int allReduce(int64_t send, int64_t receive, int64_t count, int64_t type, int64_t op, int64_t comm,
              int64_t request) noexcept {
  // MVAPICH 4.1 aborts on an empty allreduce whose operator does not commute.
  if (count == 0) {
    type = toLong(MPI_INT);
    op = toLong(MPI_SUM);
  }
  return inPieces(send, receive, count, type, request, [=](const void* from, void* to, int length) {
    return RANKGAUGE_COLLECTIVE(request, Allreduce, Iallreduce, from, to, length, typeOf(type),
                                opOf(op), commOf(comm));
  });
}

int reduce(int how, int64_t send, int64_t receive, int64_t count, int64_t type, int64_t op,
           int root, int64_t comm, int64_t request) noexcept {
  if (how == REDUCE_SCATTER_V) {
    return RANKGAUGE_COLLECTIVE(request, Reduce_scatter, Ireduce_scatter, pointer(send),
                                pointer(receive), static_cast<const int*>(pointer(count)),
                                typeOf(type), opOf(op), commOf(comm));
  }
  if (how == REDUCE_SCATTER) {
    return RANKGAUGE_COLLECTIVE(request, Reduce_scatter_block, Ireduce_scatter_block, pointer(send),
                                pointer(receive), static_cast<int>(count), typeOf(type), opOf(op),
                                commOf(comm));
  }
  return inPieces(send, receive, count, type, request, [=](const void* from, void* to, int length) {
    if (how == REDUCE) {
      return RANKGAUGE_COLLECTIVE(request, Reduce, Ireduce, from, to, length, typeOf(type),
                                  opOf(op), rankOf(root), commOf(comm));
    }
    if (how == REDUCE_LOCALLY)
      return RANKGAUGE_CALL(Reduce_local, from, to, length, typeOf(type), opOf(op));
    if (how == SCAN) {
      return RANKGAUGE_COLLECTIVE(request, Scan, Iscan, from, to, length, typeOf(type), opOf(op),
                                  commOf(comm));
    }
    return RANKGAUGE_COLLECTIVE(request, Exscan, Iexscan, from, to, length, typeOf(type), opOf(op),
                                commOf(comm));
  });
}

}  // namespace rankgauge::binding
