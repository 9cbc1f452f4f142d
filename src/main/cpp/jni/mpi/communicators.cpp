#include <mutex>
#include <numeric>
#include <vector>

#include "jni/mpi/convert.h"
#include "jni/mpi/finalization.h"
#include "jni/mpi/subgroup.h"

namespace rankgauge::binding {
namespace {

// The world, and then the processes of other worlds in the order in which they were first met.
MPI_Group knownProcesses = MPI_GROUP_NULL;
std::mutex knownProcessesLock;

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

int commRemoteSize(int64_t comm) noexcept {
  int size = 0;
  if (!isIntraComm(comm)) PMPI_Comm_remote_size(commOf(comm), &size);
  return size;
}

int processesOf(int64_t comm, bool remote, int count, int* processes) noexcept {
  std::vector<int> ranks(count);
  std::iota(ranks.begin(), ranks.end(), 0);
  MPI_Group group = MPI_GROUP_NULL;
  (remote ? PMPI_Comm_remote_group : PMPI_Comm_group)(commOf(comm), &group);
  const std::lock_guard guard(knownProcessesLock);
  if (knownProcesses == MPI_GROUP_NULL) PMPI_Comm_group(MPI_COMM_WORLD, &knownProcesses);
  int code = PMPI_Group_translate_ranks(group, count, ranks.data(), knownProcesses, processes);
  if (std::count(processes, processes + count, MPI_UNDEFINED) > 0) {
    MPI_Group before = knownProcesses;
    PMPI_Group_union(before, group, &knownProcesses);
    PMPI_Group_free(&before);
    code = PMPI_Group_translate_ranks(group, count, ranks.data(), knownProcesses, processes);
  }
  PMPI_Group_free(&group);
  return code;
}

void freeKnownProcesses() {
  if (knownProcesses != MPI_GROUP_NULL) PMPI_Group_free(&knownProcesses);
}

int createAmong(int64_t comm, int count, const int* ranks, int tag, int64_t out) noexcept {
  const Subgroup members(PMPI_Comm_group, commOf(comm), count, ranks);
  MPI_Comm made = MPI_COMM_NULL;
  return returnComm(RANKGAUGE_CALL(Comm_create_group, commOf(comm), members.get(), tag, &made),
                    made, out);
}

int startDuplicate(int64_t comm, int64_t made, int64_t out) noexcept {
  return RANKGAUGE_CALL(Comm_idup, commOf(comm), static_cast<MPI_Comm*>(pointer(made)),
                        HandleOut<MPI_Request>(out));
}

int64_t finishDuplicate(int64_t made) noexcept {
  int64_t handle = 0;
  returnComm(MPI_SUCCESS, *static_cast<MPI_Comm*>(pointer(made)), toLong(&handle));
  return handle;
}

int createInterComm(int64_t comm, int leader, int64_t bridge, int remoteLeader, int tag,
                    int64_t out) noexcept {
  MPI_Comm made = MPI_COMM_NULL;
  return returnComm(RANKGAUGE_CALL(Intercomm_create, commOf(comm), leader, commOf(bridge),
                                   remoteLeader, tag, &made),
                    made, out);
}

int mergeInterComm(int64_t comm, bool high, int64_t out) noexcept {
  MPI_Comm made = MPI_COMM_NULL;
  return returnComm(RANKGAUGE_CALL(Intercomm_merge, commOf(comm), high ? 1 : 0, &made), made, out);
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
