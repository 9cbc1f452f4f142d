#include <memory>
#include <vector>

#include "bench/binding_loops.h"
#include "bench/mpi_loops.h"
#include "jni/mpi/convert.h"

namespace rankgauge::binding {

int pingPongInC(int64_t data, int64_t bytes, int peer, int64_t comm, int64_t repetitions) noexcept {
  const bool sendsFirst = commRank(comm) < peer;
  const Elements all(bytes, toLong(MPI_BYTE));
  void* message = pointer(data);
  int code = MPI_SUCCESS;
  for (int64_t i = 0; i < repetitions && code == MPI_SUCCESS; ++i) {
    if (sendsFirst) code |= MPI_Send(message, all.count(), all.type(), peer, 0, commOf(comm));
    code |= MPI_Recv(message, all.count(), all.type(), peer, 0, commOf(comm), MPI_STATUS_IGNORE);
    if (!sendsFirst) code |= MPI_Send(message, all.count(), all.type(), peer, 0, commOf(comm));
  }
  return code == MPI_SUCCESS ? code : MPI_ERR_OTHER;
}

int haloInC(int64_t data, int64_t bytes, const int* peers, int sources, int destinations,
            int64_t comm, int64_t repetitions) noexcept {
  const Elements all(bytes, toLong(MPI_BYTE));
  const int count = sources + destinations;
  std::vector<MPI_Request> requests(count);
  int code = MPI_SUCCESS;
  const auto exchange = [&](int firstIncoming, int incoming, int tag) {
    for (int i = 0; i < count; ++i) {
      const int slot = (firstIncoming + i) % count;
      void* message = pointer(data + slot * bytes);
      code |= i < incoming ? MPI_Irecv(message, all.count(), all.type(), peers[slot], tag,
                                       commOf(comm), &requests[i])
                           : MPI_Isend(message, all.count(), all.type(), peers[slot], tag,
                                       commOf(comm), &requests[i]);
    }
    if (code == MPI_SUCCESS) code = MPI_Waitall(count, requests.data(), MPI_STATUSES_IGNORE);
  };
  for (int64_t i = 0; i < repetitions && count > 0 && code == MPI_SUCCESS; ++i) {
    exchange(0, sources, 0);
    exchange(sources, destinations, 1);
  }
  return code == MPI_SUCCESS ? code : MPI_ERR_OTHER;
}

int64_t createLoop(int kind, int bytes, int window, int64_t comm) noexcept {
  return toLong(std::make_unique<BindingLoop>(kind, bytes, window, commOf(comm)).release());
}

double timeLoop(int64_t loop, int64_t times) noexcept {
  return fromLong<BindingLoop*>(loop)->time(times);
}

void freeLoop(int64_t loop) noexcept { delete fromLong<BindingLoop*>(loop); }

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
