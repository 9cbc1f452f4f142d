// MPI loops as a C program would write them: the baselines for the benchmarks, the machine model
// and the tuner. JavaCPP parses this header; its conventions are those of jni/binding.h.
#pragma once

#include <cstdint>

namespace rankgauge::binding {

// c_loops.cpp

// Round trips with a peer. The lower rank sends first.
int pingPongInC(int64_t data, int64_t bytes, int peer, int64_t comm, int64_t repetitions) noexcept;
// An exchange and its reverse. `peers` lists the sources and then the destinations, and `data` has
// a message for each.
int haloInC(int64_t data, int64_t bytes, const int* peers, int sources, int destinations,
            int64_t comm, int64_t repetitions) noexcept;
// The loops of bench/binding_loops.h. In a stream, rank 0 has `window` messages under way to rank 1
// at once, and then waits for an empty answer.
enum { LOOP_ROUND_TRIP, LOOP_EXCHANGE, LOOP_STREAM, LOOP_PERSISTENT_STREAM, LOOP_ALL_REDUCE };
int64_t createLoop(int kind, int bytes, int window, int64_t comm) noexcept;
double timeLoop(int64_t loop, int64_t times) noexcept;
void freeLoop(int64_t loop) noexcept;
// Sends a message to oneself and receives it, through MPI_ or, past any probe, through PMPI_.
void selfMessagesInC(bool throughProbe, int64_t repetitions) noexcept;

// checked_collectives.cpp: a collective on data with a known result. `bytes` is the size of the
// buffer, or of each rank's block. If it is a multiple of 8, the data are doubles under MPI_SUM,
// and otherwise bytes under MPI_BXOR. The root starts at the last rank, and advances with each
// repetition.

// The `function` of the calls below, for a name such as MPI_Bcast.
int functionNamed(const char* name) noexcept;
void prepareCollective(int function, int64_t send, int64_t receive, int bytes,
                       int64_t comm) noexcept;
// If `ignoredType` is not 0, runs an in-place allgatherv with it as the send type.
int runCollective(int function, int64_t send, int64_t receive, int bytes, int64_t ignoredType,
                  int64_t comm, int64_t repetitions) noexcept;
// Checks the result of a single repetition.
bool isCollectiveRight(int function, int64_t receive, int bytes, int64_t comm) noexcept;

}  // namespace rankgauge::binding
