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
void readRegionInto(int id, RankRecord* record, size_t size);

}  // namespace rankgauge
