// Tells a loop that only polls from one that works between its tests.
#pragma once

#include "recorder/state.h"

namespace rankgauge {

// Whether the time since the thread's last timed poll, which failed, held no work.
bool wasIdleSincePoll(Thread& thread, Ticks now, int64_t untimedPolls);

// Two readings of the clock can double the time of a tight loop of polls. So such a loop gets runs
// of polls that are only counted, and each is taken to last as long as those of the run before.
// Whatever more time has passed is one gap after the run, which is judged like any other.
// Returns whether the run has taken about as long as expected.
bool endUntimedPolls(Thread& thread, Ticks now);

}  // namespace rankgauge
