// What the program has not freed when MPI ends, at which time no other thread is in it. MPICH
// prints a warning for datatypes that are left, and over UCX aborts for a window.
#pragma once

namespace rankgauge::binding {

void freeAllTypes();
// In the order of their making, which is one that the ranks agree on.
void freeAllWindows();

}  // namespace rankgauge::binding
