#pragma once

#include <string>

#include "mpi/family.h"
#include "runfile/catalog.h"

namespace rankgauge {

// Folds every region over `comm`, and has its rank 0 write the run file. Collective; `comm` must be
// Rankgauge's own. Every rank gets the same result: 0, or an errno. See OutputFile for `replace`.
int writeRun(OwnRecording& own, MPI_Comm comm, const std::string& path, bool replace);

// Collective likewise. Returns whether this is rank 0, and its catalog now that of all ranks.
bool mergeAtRoot(Catalog& catalog, MPI_Comm comm);

}  // namespace rankgauge
