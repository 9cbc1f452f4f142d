#pragma once

namespace rankgauge::binding {

// Collective over the world, if printCallsAtFinish has been called.
void printCalls();

}  // namespace rankgauge::binding
