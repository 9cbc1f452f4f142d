// The folder that holds the probe's libraries for one `run` or `probe`. The job's processes leave
// marks in it, from which `run` tells why it has nothing to report.
#pragma once

#include <string>

namespace rankgauge {

// The launch's id follows: so many hexadecimal digits, which begin the id of each of its jobs.
constexpr const char* kProbeFolderPrefix = "/.probe-";
constexpr size_t kLaunchIdLength = 12;

constexpr const char* kLaunchedMark = "launched";    // mpirun or srun ran.
constexpr const char* kSubmittedMark = "submitted";  // A batch job will need the probe later.
constexpr const char* kStartedMark = "started";      // A rank began to start MPI.
constexpr const char* kCauseMark = "cause";          // It holds the text of explainUnmeasured.
// These warnings have been given.
constexpr const char* kOtherReleaseMark = "other-release";
constexpr const char* kWrongLauncherMark = "wrong-launcher";

// A link to the probe. AddressSanitizer aborts unless the first library's name holds "libasan.so",
// since an earlier one could take the functions that it intercepts. The probe takes none.
constexpr const char* kPreloadName = "librankgauge_probe-before-libasan.so";

inline std::string preloadPath(const std::string& folder) { return folder + "/" + kPreloadName; }

inline bool namesProbe(const std::string& paths) {
  return paths.find("librankgauge_probe") != std::string::npos;
}

// The path of the loaded library that holds an address.
std::string libraryOf(const void* address);
// That of the calling library.
std::string probeFolder();
// Zeros under the Java agent, which belongs to no launch.
std::string launchId();

bool isRegularFile(const std::string& path);
// Returns whether this process was the first to leave it.
bool leaveMark(const char* name, const std::string& text = "");

// Says on standard error, once for the job, why it is not measured; and leaves that for `run`.
void explainUnmeasured(const std::string& cause);

}  // namespace rankgauge
