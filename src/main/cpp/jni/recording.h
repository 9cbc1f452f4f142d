// Java's access to the recorder beyond recorder/control.h, to the fold, and to the run writer.
// JavaCPP parses this header. A function that returns int and names no other result returns 0 or an
// errno.
#pragma once

#include <cstdint>

namespace rankgauge::recording {

// Finds or makes a region; -1 when there is no room.
int regionId(const signed char* utf8, int length) noexcept;

// The longs in a RegionReading.
int readingLength() noexcept;
void readRegion(int region, int64_t* reading) noexcept;
// Folds the RegionReadings of one node into the Totals at an address; see run/fold.h.
void foldNode(const int64_t* readings, int count, int64_t elapsed, int64_t totals) noexcept;

// The nanoseconds of all threads in all MPI calls that have ended.
int64_t mpiTime() noexcept;
// The nanoseconds outside MPI of the thread that Global follows.
int64_t leadersWorkTime() noexcept;
// A byte that is not 0 while measurement is on.
int64_t addressOfMeasuring() noexcept;

// Writes this process's recording as a run of one rank.
int writeRunAlone(const char* path, bool replace) noexcept;

// `snapshots` holds a job's snapshots in UTF-8, each ended by a zero byte. The first function gives
// their run as in jni/run_text.h. The second writes it into a folder: as run.json if it is the
// latest, and otherwise under a number.
int mergeSnapshots(const signed char* snapshots, int length, int64_t* text) noexcept;
int writeRunOfSnapshots(const signed char* snapshots, int length, const char* folder,
                        bool isLatest) noexcept;

// The verdicts on the jobs in a folder whose ids begin so, as the member `jobs` of a JSON object;
// or as its members `faultyFile` and `fault`, what is wrong with a file. See status/verdict.h and
// jni/run_text.h.
int judgeJobs(const char* folder, const char* idStart, int64_t* text) noexcept;

// Names addresses in a program or library; see sampling/code_names.h. `file` is a build id, a tab
// and a path. `text` gets the address and the length of fields that each end with a zero byte:
// whether the file is a program, and for each address its number of frames, and each one's
// function, file and line.
int nameCode(const signed char* file, int length, const int64_t* addresses, int count,
             int64_t* text) noexcept;

// The benchmarks' baseline: each repetition calls clock_gettime twice.
void readClockTwice(int64_t repetitions) noexcept;

}  // namespace rankgauge::recording
