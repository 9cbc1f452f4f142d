// Allgatherv over messages, by Open MPI's five algorithms. A rank's own block is in place.
#pragma once

#include "collectives/message.h"

namespace rankgauge::collectives {

// 0 selects the algorithm's default.
struct AlgorithmParameters {
  int64_t segmentBytes;
  int treeFanout;
  int chainFanout;
};

// Returns MPI's error code.
int allGatherByMessages(int algorithm, const Layout& blocks, const AlgorithmParameters& parameters,
                        int rank, MPI_Comm comm);

}  // namespace rankgauge::collectives
