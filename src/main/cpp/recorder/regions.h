// Opens, closes and reads regions. See control.h and interface.h for the contracts.
#pragma once

#include "recorder/state.h"

namespace rankgauge {

// Notes that the thread has led a team wider than any before at that depth.
void widen(Thread& leader, int depth, int width);

// Needs the lock.
void endAllTiming(Ticks now);

}  // namespace rankgauge
