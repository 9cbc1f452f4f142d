// The recorder's functions that Java calls too. JavaCPP parses this header.
#pragma once

#include <cstdint>

#pragma GCC visibility push(default)

namespace rankgauge::recorder {

// Switches nest. The outermost switchOn clears all counters and opens Global on this thread. It
// fails when there is no memory to record in.
bool switchOn() noexcept;
void switchOff() noexcept;

// Between these, which nest, the thread's time and calls belong to no region.
void pauseThread() noexcept;
void resumeThread() noexcept;

// startRegion fails when there is no memory, and stopRegion when the region is not open.
bool startRegion(int id) noexcept;
bool stopRegion(int id) noexcept;
void resetRegion(int id) noexcept;
// Counts only while measurement is on.
void addMovedBytes(int id, int64_t bytes) noexcept;

// Begins a parallel section that the calling thread leads. Each member occupies a slot, numbered
// from 0, and so does the leader if it works; a slot holds one thread at a time. An empty slot
// counts as a waiting thread, and the team counts as at least `leastMembers` wide. Returns the
// section's handle, or 0 if it is not recorded; the functions below must not be called with 0.
int64_t beginSection(int slots, int leastMembers) noexcept;
void joinSection(int64_t handle, int index) noexcept;
// A member that does not leave counts as staying until the end. Returns the member's ticks if they
// were all useful time, and otherwise 0.
int64_t leaveSection(int64_t handle, int index) noexcept;
// If `leastMembers` members took part and all got ticks from leaveSection, pass their sum and their
// maximum, which spares the leader a cache miss per slot. Otherwise pass a sum of 0.
void endSection(int64_t handle, int64_t allWork, int64_t mostWork) noexcept;
// Between sections, a leader's widest team counts as idle. Any thread may end this for a team by
// passing the handle of one of its sections, and the width of the leader's widest other team or 0.
void dismissTeam(int64_t handle, int othersWidth) noexcept;
// A member waits for others. These do not nest, and repeating one does nothing.
void beginWait() noexcept;
void endWait() noexcept;

// A Java rank samples itself, and leaves its packed call tree here for the run.
void keepCallTree(const signed char* packed, int length) noexcept;

}  // namespace rankgauge::recorder

#pragma GCC visibility pop
