// What the probe does once per job.
#pragma once

namespace rankgauge {

// Just after MPI_Init: starts measuring, if RANKGAUGE_OUTPUT names a folder.
void beginJob();

// Just before MPI_Finalize: writes run.json there.
void endJob();

}  // namespace rankgauge
