// Detects OpenMP threads that the probe cannot measure, so that their efficiency factors are
// reported as unknown instead of perfect.
#pragma once

namespace rankgauge {

// Before MPI_Init, which starts threads of its own.
void countThreadsBeforeMpi();

// Just after MPI_Init. Until the final check, a runtime that may use several threads is assumed to
// use them.
void suspectUnseenTeams();

// Just before MPI_Finalize. A runtime keeps its threads alive, so if none exist now, it never had
// any.
void confirmUnseenTeams();

}  // namespace rankgauge
