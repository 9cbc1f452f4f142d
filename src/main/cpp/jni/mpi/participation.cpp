// Empty messages go up a binary tree and down again. A collective call would be simpler, but on a
// rank without the probe it would match one of the program's own. Here such a rank is left with at
// most two messages, from higher ranks and with the largest tag.
#include "jni/mpi/participation.h"

#include <sched.h>

#include <algorithm>
#include <cstdlib>

#include "abi/family.h"
#include "recorder/clock.h"

namespace rankgauge {
namespace {

int64_t patienceNanos() {
  const char* setting = getenv("RANKGAUGE_PROBE_TIMEOUT");
  const int64_t seconds = setting == nullptr ? 0 : strtol(setting, nullptr, 10);
  return (seconds > 0 ? std::min<int64_t>(seconds, 86400) : 15) * 1000000000;
}

int largestTag() {
  int* tag = nullptr;
  int found = 0;
  PMPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, static_cast<void*>(&tag), &found);
  return found != 0 ? *tag : 32767;
}

bool hearFrom(int64_t rank, int64_t deadline) {
  MPI_Request request = MPI_REQUEST_NULL;
  PMPI_Irecv(nullptr, 0, MPI_BYTE, static_cast<int>(rank), largestTag(), MPI_COMM_WORLD, &request);
  int done = 0;
  while (PMPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0) {
    // The receive stays posted, so that a late answer cannot reach the program.
    if (monotonicNanos() > deadline) break;
    sched_yield();
  }
  return done != 0;
}

void tell(int64_t rank) {
  PMPI_Send(nullptr, 0, MPI_BYTE, static_cast<int>(rank), largestTag(), MPI_COMM_WORLD);
}

}  // namespace

bool allRanksAnswer() {
  int rank = 0;
  int size = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  const int64_t firstChild = 2 * int64_t{rank} + 1;
  const int64_t endOfChildren = std::min<int64_t>(firstChild + 2, size);
  const int64_t deadline = monotonicNanos() + patienceNanos();
  bool all = true;
  for (int64_t child = firstChild; child < endOfChildren; ++child) all &= hearFrom(child, deadline);
  if (!all) return false;
  if (rank > 0) {
    tell((rank - 1) / 2);
    // Longer than the root waits, so that no rank gives up on an answer that is on its way.
    if (!hearFrom((rank - 1) / 2, deadline + patienceNanos())) return false;
  }
  for (int64_t child = firstChild; child < endOfChildren; ++child) tell(child);
  return true;
}

}  // namespace rankgauge
