// Tells a loop that only polls from one that works between its tests.
#pragma once

#include "recorder/state.h"

namespace rankgauge {

// Whether the time since the thread's last poll, which failed, held no work.
bool wasIdleSincePoll(Thread& thread, Ticks now);

}  // namespace rankgauge
