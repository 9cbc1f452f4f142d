#pragma once

namespace rankgauge::binding {

// For the end of MPI, when no other thread is in it. MPICH prints a warning for types that are
// left.
void freeAllTypes();

}  // namespace rankgauge::binding
