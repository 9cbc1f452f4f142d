#include <vector>

#include "mpi/convert.h"

namespace rankgauge::binding {

void pingPongInC(int64_t data, int bytes, int64_t comm, int64_t repetitions) noexcept {
  const int rank = commRank(comm);
  void* message = pointer(data);
  for (int64_t i = 0; i < repetitions; ++i) {
    if (rank == 0) MPI_Send(message, bytes, MPI_BYTE, 1, 0, commOf(comm));
    MPI_Recv(message, bytes, MPI_BYTE, 1 - rank, 0, commOf(comm), MPI_STATUS_IGNORE);
    if (rank == 1) MPI_Send(message, bytes, MPI_BYTE, 0, 0, commOf(comm));
  }
}

void streamInC(int64_t data, int bytes, int window, int64_t comm, int64_t repetitions) noexcept {
  const int rank = commRank(comm);
  std::vector<MPI_Request> requests(window);
  for (int64_t i = 0; i < repetitions; ++i) {
    for (int slot = 0; slot < window; ++slot) {
      void* message = pointer(data + int64_t{slot} * bytes);
      if (rank == 0) MPI_Isend(message, bytes, MPI_BYTE, 1, 0, commOf(comm), &requests[slot]);
      if (rank == 1) MPI_Irecv(message, bytes, MPI_BYTE, 0, 0, commOf(comm), &requests[slot]);
    }
    MPI_Waitall(window, requests.data(), MPI_STATUSES_IGNORE);
    if (rank == 0) MPI_Recv(nullptr, 0, MPI_BYTE, 1, 0, commOf(comm), MPI_STATUS_IGNORE);
    if (rank == 1) MPI_Send(nullptr, 0, MPI_BYTE, 0, 0, commOf(comm));
  }
}

void allReduceInC(int64_t send, int64_t receive, int doubles, int64_t comm,
                  int64_t repetitions) noexcept {
  for (int64_t i = 0; i < repetitions; ++i) {
    MPI_Allreduce(pointer(send), pointer(receive), doubles, MPI_DOUBLE, MPI_SUM, commOf(comm));
  }
}

void selfMessagesInC(bool throughProbe, int64_t repetitions) noexcept {
  const auto send = throughProbe ? MPI_Send : PMPI_Send;
  const auto receive = throughProbe ? MPI_Irecv : PMPI_Irecv;
  const auto await = throughProbe ? MPI_Wait : PMPI_Wait;
  const double sent = 1;
  double received = 0;
  for (int64_t i = 0; i < repetitions; ++i) {
    MPI_Request request = MPI_REQUEST_NULL;
    receive(&received, 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &request);
    send(&sent, 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF);
    await(&request, MPI_STATUS_IGNORE);
  }
}

}  // namespace rankgauge::binding
