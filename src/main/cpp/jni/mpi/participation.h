#pragma once

namespace rankgauge {

// Whether every rank has the probe; if not, the final gather would hang. To be called right after
// MPI_Init. All ranks with the probe get the same answer.
bool allRanksAnswer();

}  // namespace rankgauge
