// Parallel sections, for OpenMP and Java alike. Each member records its progress in its own slot,
// without a lock. At the end the leader sums the slots, and substitutes the sum for its own
// progress during the section. So the leader's open regions cover the whole team with no work of
// their own. See control.h for the contracts.
#pragma once

#include "recorder/state.h"

namespace rankgauge {

// What the thread's open section at that depth would add to its progress if it ended now. Raises
// `width` to the section's threads.
Progress progressIfEnded(const Thread& leader, int depth, Ticks now, int& width);

}  // namespace rankgauge
