// The recorder and the fold, for Java. JavaCPP parses this header. Records are passed by address.
#pragma once

#include <cstdint>

namespace rankgauge::recording {

// These pass through to RecorderInterface.
bool switchOn() noexcept;
void switchOff() noexcept;
void pauseThread() noexcept;
void resumeThread() noexcept;
int regionId(const signed char* utf8, int length) noexcept;
bool startRegion(int region) noexcept;
bool stopRegion(int region) noexcept;
void resetRegion(int region) noexcept;
void addMovedBytes(int region, int64_t bytes) noexcept;
void readRegion(int region, int64_t rankRecord) noexcept;
void watchGpus() noexcept;
void unwatchGpus() noexcept;
void settleGpus() noexcept;
int readDevices(int region, int64_t deviceRecords) noexcept;
int64_t beginSection(int seats, int leastMembers) noexcept;
void joinSection(int64_t section, int seat) noexcept;
int64_t leaveSection(int64_t section, int seat) noexcept;
void endSection(int64_t section, int64_t allWork, int64_t mostWork) noexcept;
void dismissTeam(int64_t anyOfIts, int othersWidth) noexcept;
void beginWait() noexcept;
void endWait() noexcept;

// The nanoseconds of all threads in all MPI calls that have ended.
int64_t mpiTime() noexcept;
// Those of the thread that Global follows, outside MPI.
int64_t leadersWorkTime() noexcept;

// A byte that is not 0 while measurement is on.
int64_t addressOfMeasuring() noexcept;

// The steps of the fold that need no second record.
void seed(int64_t rankRecord, int64_t elapsed, int64_t totals) noexcept;
void closeNode(int64_t nodeRecord, int64_t totals) noexcept;
// The whole fold; see recorder/fold.h.
void foldRanks(int64_t rankRecords, int64_t nodes, int64_t count, int64_t deviceUses,
               int64_t useCount, int64_t totals) noexcept;

// Returns 0 or an errno.
int writeRunAlone(const char* path, bool replace) noexcept;
// See runfile/earlier_run.h.
int setEarlierRunAside(const char* folder) noexcept;

// A line for each native record: its name and size, then the name, type and offset of each field.
const char* describeRecords() noexcept;

// The benchmarks' yardstick: calls clock_gettime twice, so many times over.
void readClockTwice(int64_t repetitions) noexcept;

}  // namespace rankgauge::recording
