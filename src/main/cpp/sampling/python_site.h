#pragma once

#include <string>

namespace rankgauge {

// The line that the calling thread's Python code is at, or nothing. It takes the interpreter's
// lock, so it is only for a caller that holds it or is about to take it, as mpi4py is.
std::string pythonSite();

}  // namespace rankgauge
