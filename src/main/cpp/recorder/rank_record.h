#pragma once

#include "recorder/state.h"

namespace rankgauge {

// A region's sums as the measurements of the POP model. Needs the lock.
RankRecord toRecord(const RegionSums& sums);

}  // namespace rankgauge
