// A rank's side of the watcher, which saves its counters if the job dies. See watcher/main.cpp.
#pragma once

#include "run/file_gather.h"
#include "run/watched_process.h"
#include "stacks/sampled_rank.h"

namespace rankgauge {

// Connects to this node's watcher for the job, and starts one if there is none.
void findWatcher(const Job& job);

// Hands it the recorder's memory. A failure of either step is a warning.
void beginWatch(const Job& job);

bool hasWatcher();
void describeProcess(const WatchedProcess& own);

// Asks it to sample this process. Returns why it cannot, or nothing.
std::string beginSampling(const SampledRank& own);
// Returns the tree, or nothing if the watcher has gone.
std::string endSampling();

// Once the watcher runs, nothing more is loaded. A probe that the Java agent has unpacked for this
// process is removed now, since a rank that dies would leave it behind.
void removeOwnProbe();

void announceFinalizing();

// Waits until the watcher has removed the node's snapshot, if the run is written, or else has saved
// this rank in it.
void endWatch(bool written);

}  // namespace rankgauge
