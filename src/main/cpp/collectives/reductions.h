// The reductions over a SharedSegment. Every element is combined in the order of a CombiningTree,
// whatever the call, its size and its root, so all ranks get the same bits in every run.
#pragma once

#include "collectives/combine.h"
#include "collectives/shared_segment.h"

namespace rankgauge::collectives {

// It may be in place.
void allReduce(SharedSegment& segment, const char* send, char* receive, int64_t bytes, Operator op);
// Only the root has `receive`, which may be `send`.
void reduce(SharedSegment& segment, const char* send, char* receive, int64_t bytes, Operator op,
            int root);
// `bytes` is the size of a block. The buffers do not overlap.
void reduceScatter(SharedSegment& segment, const char* send, char* receive, int64_t bytes,
                   Operator op);

}  // namespace rankgauge::collectives
