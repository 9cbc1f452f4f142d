// What Java needs of the process and the system. JavaCPP parses this header.
#pragma once

#include <cstdint>

namespace rankgauge::boot {

// Opens an MPI library for the whole process. Returns its family, or null; then see openError.
const char* openMpi(const char* library) noexcept;
// The family of a library that other code has opened already, under any name; or null.
const char* adoptMpi() noexcept;
// Opens any library for the whole process. Returns whether it could.
bool openLibrary(const char* library) noexcept;
// Whether a library that is open for the whole process has this symbol.
bool hasSymbol(const char* name) noexcept;
const char* openError() noexcept;
// Whether the MPI that is open is an Open MPI with CUDA, and the node has a driver.
bool hasCudaIpc() noexcept;

// MPI's transports install handlers for signals that the JVM depends on. These restore the JVM's.
void saveSignalHandlers() noexcept;
void restoreSignalHandlers() noexcept;

// Makes the JIT keep debug information for every instruction from now on. Otherwise JFR drops its
// samples in loops without a safepoint, such as counted loops under the serial collector.
void describeAllCompiledCode() noexcept;

void setEnvironment(const char* name, const char* value, bool replace) noexcept;
const char* errorText(int error) noexcept;

// Returns 0 when there is no memory.
int64_t allocateZeroed(int64_t bytes) noexcept;
// Gives the pages back to the system, and leaves the addresses valid.
void releasePages(int64_t address, int64_t bytes) noexcept;
// Addresses that cost no memory until they are written; 0 if there are none. See unmap.
int64_t reserve(int64_t bytes) noexcept;
// A full collection, also under -XX:+DisableExplicitGC.
void forceCollection() noexcept;
void freeMemory(int64_t address) noexcept;
// A second mapping of shared memory, which outlives the first. Returns 0 for memory that is not
// shared.
int64_t mapAgain(int64_t address, int64_t bytes) noexcept;
// Puts zeroed private pages in the place of such a mapping.
void detach(int64_t address, int64_t bytes) noexcept;
void unmap(int64_t address, int64_t bytes) noexcept;
// On doubles or floats: adds `factor` times each element of `from`, or multiplies by it.
void addScaledElements(bool doubles, int64_t to, double factor, int64_t from,
                       int64_t count) noexcept;
void scaleElements(bool doubles, int64_t data, double factor, int64_t count) noexcept;
// The node's, or less if a control group of this process has a limit.
int64_t physicalMemory() noexcept;
// The nanoseconds for which all threads of this process have run.
int64_t processCpuTime() noexcept;

// Whether programs can be mapped from the folder, which a noexec mount forbids.
bool allowsPrograms(const char* folder) noexcept;

// Creates a folder, and sets RANKGAUGE_OUTPUT to it. The path is bytes, since the JVM cannot encode
// non-ASCII paths in the C locale. If it is empty, the variable's value is used, or else
// `otherwise`. Returns 0 or an errno.
int recordInto(const signed char* folder, int length, const char* otherwise) noexcept;

// Renames a file, if it exists, to FILE.0 or the next free number. Returns 0 or an errno.
int renameEarlier(const char* path) noexcept;

// Replaces this process with a program, whose file and folder it removes. `arguments` holds
// `length` bytes, each argument ended by a zero byte; `jvmFiles` has the paths, likewise, of the
// files and folders that the JVM keeps open. Returns an errno if it fails.
int becomeProgram(const char* program, const signed char* arguments, int length,
                  const signed char* jvmFiles, int jvmFilesLength) noexcept;

}  // namespace rankgauge::boot
