// What the probe does once in a rank, in this order. Nothing here communicates, and a failure is a
// warning. All do nothing unless RANKGAUGE_OUTPUT names a folder.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace rankgauge {

// Of the hooks, and of the library's functions that they call. Each family's hooks define it.
std::map<uint64_t, std::string> mpiFunctionsByAddress();

// Makes the match table, and puts it into use. Defined with its entries, which need MPI's header.
void beginMatching();

// Before MPI starts. Work that takes one rank longer than another belongs here, where MPI_Init's
// barrier keeps it out of the measurement.
void joinJob();

// Just after MPI has started.
void beginMeasuring(int rank, int worldSize, bool spawned);

// While MPI still runs. A later reading replaces an earlier one.
void readRecording();

// Hands the reading to the job's run.
void leaveJob();

// As late as possible, when the last rank has most likely written the run.
void releaseWatcher();

}  // namespace rankgauge
