// OpenMP kernels, for Java. JavaCPP parses this header.
#pragma once

#include <cstdint>

namespace rankgauge::kernels {

// Runs so many parallel sections that do nothing. Returns how many threads the last one had.
int launchEmpty(int threads, int64_t repetitions) noexcept;

}  // namespace rankgauge::kernels
