// Parallel sections, for OpenMP and Java alike. Each member notes its own progress in its slot,
// with no lock. At the end the leader adds up the slots, and puts the sum in the place of its own
// progress over the section. So the regions that it has open cover its team, and need not know.
// See interface.h for the contracts.
#pragma once

#include "recorder/state.h"

namespace rankgauge {

// What the thread's open section at that depth would add to its progress if it ended now. Raises
// `width` to the section's threads.
Progress outlookOf(const Thread& leader, int depth, Ticks now, int& width);

}  // namespace rankgauge
