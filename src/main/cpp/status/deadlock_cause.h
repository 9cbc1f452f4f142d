// Finds what is at the root of a deadlock, and says what to change.
#pragma once

#include "status/place_words.h"
#include "status/verdict.h"

namespace rankgauge::status {

// Sets the cause, the message, the next step, the suspects and the site. The nodes that are
// `blocked` must hold a call.
void explainDeadlock(const WaitGraph& graph, const std::vector<bool>& blocked, PlaceWords& words,
                     Verdict& verdict);

}  // namespace rankgauge::status
