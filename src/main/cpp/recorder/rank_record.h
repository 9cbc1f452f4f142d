#pragma once

#include "recorder/state.h"

namespace rankgauge {

// Measures what the kernel knows of the whole process, into State::process. A rank calls it when
// Global is read, and ten times a second while it calls MPI, so that its watcher has the values
// too.
void measureProcess();

// From a process's status file in /proc; 0 if that cannot be read.
int64_t peakResidentBytes(const char* statusPath);

// A region's sums as quantities. Needs the lock.
RankRecord toRecord(const RegionSums& sums, bool isGlobal);

}  // namespace rankgauge
