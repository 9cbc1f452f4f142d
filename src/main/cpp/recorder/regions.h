// Opens, closes and reads regions. See RecorderInterface for the contracts.
#pragma once

#include "recorder/state.h"

namespace rankgauge {

bool switchOn();
void switchOff();
void pauseThread();
void resumeThread();
bool startRegion(int id);
bool stopRegion(int id);
void resetRegion(int id);
void addMovedBytes(int id, int64_t bytes);
void readRegionInto(int id, RankRecord* record, size_t size);

// Notes that the thread has led a team wider than any before at that depth.
void widen(Thread& leader, int depth, int width);

// Needs the lock.
void endAllTiming(Ticks now);

}  // namespace rankgauge
