#include <vector>

#include "jni/mpi/convert.h"

namespace rankgauge::binding {
namespace {

int returnComm(int code, const MPI_Comm& made, int64_t out) {
  words(out)[0] = made == MPI_COMM_NULL ? 0 : toLong(made);
  // The parent may be other code's, with a handler that aborts.
  if (made != MPI_COMM_NULL) PMPI_Comm_set_errhandler(made, MPI_ERRORS_RETURN);
  return code;
}

}  // namespace

int64_t world() noexcept { return toLong(MPI_COMM_WORLD); }
int64_t self() noexcept { return toLong(MPI_COMM_SELF); }

int commSplit(int64_t comm, int color, int key, bool own, int64_t out) noexcept {
  if (color < 0) color = MPI_UNDEFINED;
  MPI_Comm made = MPI_COMM_NULL;
  return returnComm(own ? PMPI_Comm_split(commOf(comm), color, key, &made)
                        : RANKGAUGE_CALL(Comm_split, commOf(comm), color, key, &made),
                    made, out);
}

int commSplitByNode(int64_t comm, bool own, int64_t out) noexcept {
  constexpr int kShared = MPI_COMM_TYPE_SHARED;
  MPI_Comm made = MPI_COMM_NULL;
  return returnComm(
      own ? PMPI_Comm_split_type(commOf(comm), kShared, 0, MPI_INFO_NULL, &made)
          : RANKGAUGE_CALL(Comm_split_type, commOf(comm), kShared, 0, MPI_INFO_NULL, &made),
      made, out);
}

int commDuplicate(int64_t comm, int64_t out) noexcept {
  MPI_Comm made = MPI_COMM_NULL;
  return returnComm(RANKGAUGE_CALL(Comm_dup, commOf(comm), &made), made, out);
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

bool isIntraComm(int64_t comm) noexcept {
  int inter = 1;
  if (comm != 0 && commOf(comm) != MPI_COMM_NULL) PMPI_Comm_test_inter(commOf(comm), &inter);
  return inter == 0;
}

int toWorldRanks(int64_t comm, int count, int* ranks) noexcept {
  const std::vector<int> own(ranks, ranks + count);
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Group all = MPI_GROUP_NULL;
  PMPI_Comm_group(commOf(comm), &group);
  PMPI_Comm_group(MPI_COMM_WORLD, &all);
  const int code = PMPI_Group_translate_ranks(group, count, own.data(), all, ranks);
  PMPI_Group_free(&all);
  PMPI_Group_free(&group);
  return code;
}

int balanceDimensions(int ranks, int count, int* dimensions) noexcept {
  return RANKGAUGE_CALL(Dims_create, ranks, count, dimensions);
}

int createCartesian(int64_t comm, int count, const int* dimensions, const int* periodic,
                    int64_t out) noexcept {
  MPI_Comm made = MPI_COMM_NULL;
  return returnComm(
      RANKGAUGE_CALL(Cart_create, commOf(comm), count, dimensions, periodic, 0, &made), made, out);
}

int cartesianPart(int64_t comm, const int* kept, int64_t out) noexcept {
  MPI_Comm made = MPI_COMM_NULL;
  return returnComm(RANKGAUGE_CALL(Cart_sub, commOf(comm), kept, &made), made, out);
}

int createGraph(int64_t comm, int inCount, const int* sources, int outCount,
                const int* destinations, int64_t out) noexcept {
  MPI_Comm made = MPI_COMM_NULL;
  // GCC takes Open MPI's constant for an array of no elements, unless it cannot see its value.
  const int* volatile unweighted = MPI_UNWEIGHTED;
  return returnComm(
      RANKGAUGE_CALL(Dist_graph_create_adjacent, commOf(comm), inCount, sources, unweighted,
                     outCount, destinations, unweighted, MPI_INFO_NULL, 0, &made),
      made, out);
}

int shareValue(int64_t comm, int64_t value, int64_t* all) noexcept {
  return PMPI_Allgather(&value, 1, MPI_INT64_T, all, 1, MPI_INT64_T, commOf(comm));
}

int largestValue(int64_t comm, int64_t value, int64_t out) noexcept {
  return PMPI_Allreduce(&value, words(out), 1, MPI_INT64_T, MPI_MAX, commOf(comm));
}

}  // namespace rankgauge::binding
