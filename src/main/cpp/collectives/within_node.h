// The collectives over a SharedSegment that only move data. Each moves one slot at a time, so
// memory use is bounded.
#pragma once

#include "collectives/layout.h"
#include "collectives/shared_segment.h"

namespace rankgauge::collectives {

void barrier(SharedSegment& segment);
void broadcast(SharedSegment& segment, char* data, int64_t bytes, int root);
// `own` is this rank's block, which may be in place.
void allGather(SharedSegment& segment, const char* own, const Layout& blocks);
// `bytes` is the size of a block. The buffers do not overlap.
void allToAll(SharedSegment& segment, const char* send, char* receive, int64_t bytes);

}  // namespace rankgauge::collectives
