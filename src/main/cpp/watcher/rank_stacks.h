// A rank's call tree: sampled by this process, or left in its arena by Java.
#pragma once

#include "run/watcher_protocol.h"
#include "watcher/rank.h"

namespace rankgauge::watcher {

// Each answers a message of the rank.
void beginSampling(Rank& rank, const std::string& description);
void endSampling(Rank& rank);

// Replaces `rank.tree`, unless Java is changing it just now.
void readTree(Rank& rank);

}  // namespace rankgauge::watcher
