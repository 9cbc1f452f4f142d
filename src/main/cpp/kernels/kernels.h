// OpenMP kernels, for Java. JavaCPP parses this header.
#pragma once

#include <cstdint>

namespace rankgauge::kernels {

// Runs `repetitions` empty parallel regions. Returns how many threads the last one had.
int launchEmpty(int threads, int64_t repetitions) noexcept;

// Queues `repetitions` launches of a CUDA kernel without parameters, on the default stream of the
// thread's context. Returns 0, or the driver's error.
int launchOnDevice(int64_t function, int64_t repetitions) noexcept;

// Binds each thread of a team to all of `cpus`, or with `oneEach` to one of them, round-robin.
void confineThreads(int threads, const int* cpus, int count, bool oneEach) noexcept;

// The vector instructions that the STREAM kernels use: the processor's best, but none wider than
// RANKGAUGE_VECTORS names. Null if that setting names none.
const char* instructionSet() noexcept;

enum { COPY, SCALE, ADD, TRIAD };
// How results are stored. These are bits. Some processors move data faster in narrower vectors.
enum { NON_TEMPORAL = 1, NARROWER = 2, STORE_WAYS = 4 };

// Three arrays of doubles, of which each thread touches its own part first. 0 if there is no room.
int64_t allocateArrays(int threads, int64_t elements) noexcept;
void freeArrays(int64_t arrays) noexcept;
// These use the first `elements` of each array. All repetitions lie in one parallel region.
void clearResults(int64_t arrays, int64_t elements) noexcept;
void runKernel(int64_t arrays, int64_t elements, int kernel, int storeWay,
               int64_t repetitions) noexcept;
int64_t countWrongResults(int64_t arrays, int64_t elements, int kernel) noexcept;

}  // namespace rankgauge::kernels
