#include <algorithm>
#include <cstring>
#include <vector>

#include "bench/mpi_loops.h"
#include "jni/mpi/convert.h"

namespace rankgauge::binding {
namespace {

bool holdsDoubles(int bytes) { return bytes % sizeof(double) == 0; }

bool isAmong(Function function, std::initializer_list<Function> some) {
  return std::find(some.begin(), some.end(), function) != some.end();
}

bool sendsBlocks(Function which) {
  return isAmong(which, {Function::Reduce_scatter, Function::Scatter, Function::Scatterv,
                         Function::Alltoall, Function::Alltoallv});
}

bool receivesBlocks(Function which) {
  return isAmong(which, {Function::Gather, Function::Gatherv, Function::Allgather,
                         Function::Allgatherv, Function::Alltoall, Function::Alltoallv});
}

// Never 0, which is what a result begins as.
int valueOf(int64_t rank, int64_t block, int64_t index) {
  return static_cast<int>(1 + (rank * 31 + block * 17 + index) % 251);
}

template <class Element>
void prepare(Function which, Element* send, Element* receive, int64_t count, int rank, int size) {
  for (int block = 0; block < (sendsBlocks(which) ? size : 1); ++block) {
    for (int64_t i = 0; i < count; ++i) send[block * count + i] = valueOf(rank, block, i);
  }
  memset(receive, 0, (receivesBlocks(which) ? size : 1) * count * sizeof(Element));
  if (which == Function::Bcast && rank == size - 1) memcpy(receive, send, count * sizeof(Element));
}

template <class Element>
int expected(Function which, int rank, int size, int block, int64_t index) {
  const int sentBlock = sendsBlocks(which) ? rank : 0;
  if (receivesBlocks(which)) return valueOf(block, sentBlock, index);
  if (!isAmong(which,
               {Function::Reduce, Function::Allreduce, Function::Scan, Function::Reduce_scatter}))
    return valueOf(size - 1, sentBlock, index);
  int result = 0;
  for (int from = 0; from < (which == Function::Scan ? rank + 1 : size); ++from) {
    const int value = valueOf(from, sentBlock, index);
    result = sizeof(Element) == 1 ? result ^ value : result + value;
  }
  return result;
}

template <class Element>
bool isRight(Function which, const Element* receive, int64_t count, int rank, int size) {
  const bool toRoot =
      which == Function::Reduce || which == Function::Gather || which == Function::Gatherv;
  if (toRoot && rank != size - 1) return true;
  for (int block = 0; block < (receivesBlocks(which) ? size : 1); ++block) {
    for (int64_t i = 0; i < count; ++i) {
      if (receive[block * count + i] != expected<Element>(which, rank, size, block, i))
        return false;
    }
  }
  return true;
}

struct Arguments {
  const void* send;
  void* receive;
  int count;
  const int* counts;
  const int* offsets;
  MPI_Datatype type;
  MPI_Op op;
  MPI_Comm comm;
};

int call(Function which, const Arguments& arguments, int root) {
  const auto& [send, receive, count, counts, offsets, type, op, comm] = arguments;
  switch (which) {
    case Function::Barrier:
      return MPI_Barrier(comm);
    case Function::Bcast:
      return MPI_Bcast(receive, count, type, root, comm);
    case Function::Reduce:
      return MPI_Reduce(send, receive, count, type, op, root, comm);
    case Function::Allreduce:
      return MPI_Allreduce(send, receive, count, type, op, comm);
    case Function::Scan:
      return MPI_Scan(send, receive, count, type, op, comm);
    case Function::Reduce_scatter:
      return MPI_Reduce_scatter(send, receive, counts, type, op, comm);
    case Function::Gather:
      return MPI_Gather(send, count, type, receive, count, type, root, comm);
    case Function::Gatherv:
      return MPI_Gatherv(send, count, type, receive, counts, offsets, type, root, comm);
    case Function::Scatter:
      return MPI_Scatter(send, count, type, receive, count, type, root, comm);
    case Function::Scatterv:
      return MPI_Scatterv(send, counts, offsets, type, receive, count, type, root, comm);
    case Function::Allgather:
      return MPI_Allgather(send, count, type, receive, count, type, comm);
    case Function::Allgatherv:
      return MPI_Allgatherv(send, count, type, receive, counts, offsets, type, comm);
    case Function::Alltoall:
      return MPI_Alltoall(send, count, type, receive, count, type, comm);
    default:
      return MPI_Alltoallv(send, counts, offsets, type, receive, counts, offsets, type, comm);
  }
}

}  // namespace

int functionNamed(const char* name) noexcept { return indexOf(name); }

void prepareCollective(int function, int64_t send, int64_t receive, int bytes,
                       int64_t comm) noexcept {
  const auto which = static_cast<Function>(function);
  if (holdsDoubles(bytes)) {
    prepare(which, static_cast<double*>(pointer(send)), static_cast<double*>(pointer(receive)),
            bytes / 8, commRank(comm), commSize(comm));
  } else {
    prepare(which, static_cast<uint8_t*>(pointer(send)), static_cast<uint8_t*>(pointer(receive)),
            bytes, commRank(comm), commSize(comm));
  }
}

int runCollective(int function, int64_t send, int64_t receive, int bytes, int64_t ignoredType,
                  int64_t comm, int64_t repetitions) noexcept {
  const auto which = static_cast<Function>(function);
  const int size = commSize(comm);
  const bool doubles = holdsDoubles(bytes);
  const int count = doubles ? bytes / 8 : bytes;
  const std::vector<int> counts(size, count);
  std::vector<int> offsets(size);
  for (int i = 0; i < size; ++i) offsets[i] = static_cast<int>(int64_t{i} * count);
  const Arguments all{pointer(send),
                      pointer(receive),
                      count,
                      counts.data(),
                      offsets.data(),
                      doubles ? MPI_DOUBLE : MPI_UNSIGNED_CHAR,
                      doubles ? MPI_SUM : MPI_BXOR,
                      commOf(comm)};
  void* ownBlock = pointer(receive + int64_t{commRank(comm)} * bytes);
  int code = MPI_SUCCESS;
  int root = size - 1;
  for (int64_t i = 0; i < repetitions && code == MPI_SUCCESS; ++i) {
    if (ignoredType == 0) {
      code = call(which, all, root);
    } else {
      memcpy(ownBlock, all.send, bytes);
      code = MPI_Allgatherv(MPI_IN_PLACE, 0, typeOf(ignoredType), all.receive, all.counts,
                            all.offsets, all.type, all.comm);
    }
    root = root + 1 == size ? 0 : root + 1;
  }
  return code;
}

bool isCollectiveRight(int function, int64_t receive, int bytes, int64_t comm) noexcept {
  const auto which = static_cast<Function>(function);
  return holdsDoubles(bytes) ? isRight(which, static_cast<const double*>(pointer(receive)),
                                       bytes / 8, commRank(comm), commSize(comm))
                             : isRight(which, static_cast<const uint8_t*>(pointer(receive)), bytes,
                                       commRank(comm), commSize(comm));
}

}  // namespace rankgauge::binding
