// STREAM's loops for one thread. stream_loops.cpp is compiled once for each instruction set.
#pragma once

#include <cstdint>

namespace rankgauge::kernels {

constexpr double kScalar = 3;

// The arrays are aligned to 64 bytes. Only `result` is written.
using Loop = void (*)(double* result, const double* a, const double* b, int64_t count);

Loop plainLoop(int kernel, bool nonTemporal);
Loop avx2Loop(int kernel, bool nonTemporal);
Loop avx512Loop(int kernel, bool nonTemporal);

}  // namespace rankgauge::kernels
