#pragma once

#include <string>

#include "mpi/family.h"
#include "runfile/catalog.h"

namespace rankgauge {

// Folds every region over `comm`, and has its rank 0 write the run file. Collective; `comm` must be
// Rankgauge's own. Every rank gets the same result: 0, or an errno. See OutputFile for `replace`.
int writeRun(OwnRecording& own, MPI_Comm comm, const std::string& path, bool replace);

}  // namespace rankgauge
