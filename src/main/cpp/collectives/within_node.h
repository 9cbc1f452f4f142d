// Collectives over a SharedSegment. Each moves one slot at a time, so memory use is bounded.
#pragma once

#include "collectives/combine.h"
#include "collectives/message.h"
#include "collectives/shared_segment.h"

namespace rankgauge::collectives {

void barrier(SharedSegment& segment);
void broadcast(SharedSegment& segment, char* data, int64_t bytes, int root);
// `own` is this rank's block, which may be in place.
void allGather(SharedSegment& segment, const char* own, const Layout& blocks);
// Every element is combined in the order of the ranks, so all get the same bits in every run.
void allReduce(SharedSegment& segment, const char* send, char* receive, int64_t bytes, Operator op);

}  // namespace rankgauge::collectives
