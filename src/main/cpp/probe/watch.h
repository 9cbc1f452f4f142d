// A rank's side of the watcher, which saves its counters if the job dies. See watcher/main.cpp.
#pragma once

#include <cstdint>

namespace rankgauge {

// Hands the recorder's memory to this node's watcher for the job, and starts one if there is none.
// A failure is a warning.
void beginWatch(const char* folder, uint64_t job, int rank, int worldSize);

// Once the watcher runs, nothing more is loaded. A probe that the Java agent has unpacked for this
// process is removed now, since a rank that dies would leave it behind.
void removeOwnProbe();

void announceFinalizing();

// After the run has been written. Returns when the node's snapshot is gone.
void endWatch();

}  // namespace rankgauge
