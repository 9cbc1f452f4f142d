// Merges the ranks' parts of a run through MPI, where all ranks are known to take part.
#pragma once

#include <functional>

#include "abi/family.h"
#include "run/run_part.h"

namespace rankgauge {

// Collective over `comm`, which must be Rankgauge's own. Each rank fills in its part, and rank 0
// gets their merge. Every rank gets the same result: 0, or the errno of a step that failed on any.
int gatherThroughMpi(MPI_Comm comm, const std::function<void(RunPart& own, int rank)>& fill,
                     const std::function<void(RunPart& all)>& finish);

}  // namespace rankgauge
