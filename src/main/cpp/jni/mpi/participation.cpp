// Checks that all ranks take part, since a gather would hang otherwise. Empty messages go up a
// binary tree and down again. A collective would be simpler, but on a rank that does not take part
// it would match one of the program's own calls. Here such a rank is left with at most two
// messages, from higher ranks and with the largest tag.
#include <sched.h>

#include <algorithm>
#include <cstdlib>

#include "abi/family.h"
#include "jni/binding.h"
#include "recorder/clock.h"

namespace rankgauge::binding {
namespace {

int64_t timeoutNanos() {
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

bool receiveFrom(int64_t rank, int64_t deadline) {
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

void sendTo(int64_t rank) {
  PMPI_Send(nullptr, 0, MPI_BYTE, static_cast<int>(rank), largestTag(), MPI_COMM_WORLD);
}

}  // namespace

bool allRanksAnswer() noexcept {
  int rank = 0;
  int size = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  const int64_t firstChild = 2 * int64_t{rank} + 1;
  const int64_t endOfChildren = std::min<int64_t>(firstChild + 2, size);
  const int64_t deadline = monotonicNanos() + timeoutNanos();
  bool all = true;
  for (int64_t child = firstChild; child < endOfChildren; ++child)
    all &= receiveFrom(child, deadline);
  if (!all) return false;
  if (rank > 0) {
    sendTo((rank - 1) / 2);
    // Longer than the root waits, so that no rank gives up on an answer that is on its way.
    if (!receiveFrom((rank - 1) / 2, deadline + timeoutNanos())) return false;
  }
  for (int64_t child = firstChild; child < endOfChildren; ++child) sendTo(child);
  return true;
}

}  // namespace rankgauge::binding
