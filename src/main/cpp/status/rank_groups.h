// Groups a job's ranks by where they are.
#pragma once

#include "status/place_words.h"
#include "status/verdict.h"

namespace rankgauge::status {

// The smallest first, since those ranks hold up the others.
std::vector<RankGroup> groupsOf(const WaitGraph& graph, PlaceWords& words);

}  // namespace rankgauge::status
