// Allgatherv over messages, by Open MPI's five algorithms. A rank's own block is in place.
#pragma once

#include "collectives/message.h"

namespace rankgauge::collectives {

// 0 leaves a parameter to the algorithm.
struct Shaping {
  int64_t segmentBytes;
  int treeFanout;
  int chainFanout;
};

// Returns MPI's error code.
int allGatherByMessages(int algorithm, const Layout& blocks, const Shaping& shaping, int rank,
                        MPI_Comm comm);

}  // namespace rankgauge::collectives
