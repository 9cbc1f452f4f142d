#include "mpi/convert.h"

namespace rankgauge::binding {
namespace {

int give(int code, const MPI_Comm& made, int64_t out) {
  words(out)[0] = toLong(made);
  return code;
}

}  // namespace

int64_t world() noexcept { return toLong(MPI_COMM_WORLD); }

int commSplit(int64_t comm, int color, int key, bool own, int64_t out) noexcept {
  MPI_Comm made = MPI_COMM_NULL;
  return give(own ? PMPI_Comm_split(commOf(comm), color, key, &made)
                  : RANKGAUGE_CALL(Comm_split, commOf(comm), color, key, &made),
              made, out);
}

int commSplitByNode(int64_t comm, bool own, int64_t out) noexcept {
  constexpr int kShared = MPI_COMM_TYPE_SHARED;
  MPI_Comm made = MPI_COMM_NULL;
  return give(own ? PMPI_Comm_split_type(commOf(comm), kShared, 0, MPI_INFO_NULL, &made)
                  : RANKGAUGE_CALL(Comm_split_type, commOf(comm), kShared, 0, MPI_INFO_NULL, &made),
              made, out);
}

int commDuplicate(int64_t comm, int64_t out) noexcept {
  MPI_Comm made = MPI_COMM_NULL;
  return give(RANKGAUGE_CALL(Comm_dup, commOf(comm), &made), made, out);
}

int commFree(int64_t comm, bool own) noexcept {
  MPI_Comm handle = commOf(comm);
  return own ? PMPI_Comm_free(&handle) : RANKGAUGE_CALL(Comm_free, &handle);
}

int commRank(int64_t comm) noexcept {
  int rank = 0;
  PMPI_Comm_rank(commOf(comm), &rank);
  return rank;
}

int commSize(int64_t comm) noexcept {
  int size = 0;
  PMPI_Comm_size(commOf(comm), &size);
  return size;
}

}  // namespace rankgauge::binding
