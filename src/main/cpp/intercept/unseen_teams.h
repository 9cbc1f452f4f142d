// Notices OpenMP threads that report nothing, so that their factors are unknown and not perfect.
#pragma once

namespace rankgauge {

// Before MPI_Init, which starts threads of its own.
void countThreadsBeforeMpi();

// Just after MPI_Init. Until the end tells better, a runtime that could have such threads has them.
void suspectUnseenTeams();

// Just before MPI_Finalize. A runtime keeps its threads, so one that has made none has had none.
void confirmUnseenTeams();

}  // namespace rankgauge
