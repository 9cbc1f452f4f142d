// It calls PMPI, so that no profiler takes these calls for the program's.
#include "run/mpi_gather.h"

#include <climits>

#include "base/errors.h"

namespace rankgauge {
namespace {

// Keeps a rank's first error. A rank that has failed still sends and receives, so none waits for
// it.
class Steps {
 public:
  template <class Step>
  bool attempt(Step step) {
    if (error_ == 0) error_ = errorOf(step);
    return error_ == 0;
  }

  void note(int mpiCode) {
    if (error_ == 0 && mpiCode != MPI_SUCCESS) error_ = ECOMM;
  }

  int errorOfAnyRank(MPI_Comm comm) {
    note(PMPI_Allreduce(MPI_IN_PLACE, &error_, 1, MPI_INT, MPI_MAX, comm));
    return error_;
  }

 private:
  int error_ = 0;
};

int leaderOfNode(MPI_Comm comm, int rank, Steps& steps) {
  MPI_Comm node = MPI_COMM_NULL;
  steps.note(PMPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node));
  if (node == MPI_COMM_NULL) return rank;
  steps.note(PMPI_Bcast(&rank, 1, MPI_INT, 0, node));
  PMPI_Comm_free(&node);
  return rank;
}

// The child sends its length, and then as many bytes as the parent has found memory for.
void mergeChild(RunPart& part, int child, MPI_Comm comm, Steps& steps) {
  int length = 0;
  std::string snapshot;
  steps.note(PMPI_Recv(&length, 1, MPI_INT, child, 0, comm, MPI_STATUS_IGNORE));
  if (!steps.attempt([&] { snapshot.resize(length); })) length = 0;
  steps.note(PMPI_Send(&length, 1, MPI_INT, child, 0, comm));
  steps.note(PMPI_Recv(snapshot.data(), length, MPI_BYTE, child, 0, comm, MPI_STATUS_IGNORE));
  if (length > 0) steps.attempt([&] { part.merge(snapshot); });
}

void sendToParent(const RunPart& part, int parent, MPI_Comm comm, Steps& steps) {
  std::string snapshot;
  const bool fits = steps.attempt([&] {
    snapshot = part.snapshot();
    check(snapshot.size() > INT_MAX ? EMSGSIZE : 0);
  });
  int length = fits ? static_cast<int>(snapshot.size()) : 0;
  steps.note(PMPI_Send(&length, 1, MPI_INT, parent, 0, comm));
  steps.note(PMPI_Recv(&length, 1, MPI_INT, parent, 0, comm, MPI_STATUS_IGNORE));
  steps.note(PMPI_Send(snapshot.data(), length, MPI_BYTE, parent, 0, comm));
}

}  // namespace

int gatherThroughMpi(MPI_Comm comm, const std::function<void(RunPart& own, int rank)>& fill,
                     const std::function<void(RunPart& all)>& finish) {
  int rank = 0;
  int size = 0;
  PMPI_Comm_rank(comm, &rank);
  PMPI_Comm_size(comm, &size);
  Steps steps;
  const int leader = leaderOfNode(comm, rank, steps);
  RunPart part;
  steps.attempt([&] {
    part = RunPart::ofRank(rank, size, rankFacts());
    part.job.ranks[rank].leader = leader;
    fill(part, rank);
  });
  // Up a binary tree.
  for (int64_t child = 2 * int64_t{rank} + 1; child <= 2 * int64_t{rank} + 2 && child < size;
       ++child) {
    mergeChild(part, static_cast<int>(child), comm, steps);
  }
  if (rank > 0) sendToParent(part, (rank - 1) / 2, comm, steps);
  if (steps.errorOfAnyRank(comm) == 0 && rank == 0) steps.attempt([&] { finish(part); });
  return steps.errorOfAnyRank(comm);
}

}  // namespace rankgauge
