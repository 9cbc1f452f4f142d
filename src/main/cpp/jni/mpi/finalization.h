// The steps of finalizing MPI.
#pragma once

namespace rankgauge::binding {

// Collective over the world, if printCallsAtFinish has been called.
void printCalls();

// These free what the program has not, when no other thread is in MPI. MPICH warns of leftover
// datatypes, and over UCX aborts for a leftover window.
void freeAllTypes();
// In order of creation, on which all ranks agree.
void freeAllWindows();
void closeAllFiles();
void freeKnownProcesses();

}  // namespace rankgauge::binding
