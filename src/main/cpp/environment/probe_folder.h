// The folder that holds the probe's libraries for one `run` or `probe`. The job's processes create
// marker files in it, from which `run` explains why it has nothing to report.
#pragma once

#include <string>
#include <vector>

namespace rankgauge {

// The prefix is followed by the launch id, in hexadecimal digits. The id of each job of the launch
// starts with it.
constexpr const char* kProbeFolderPrefix = "/.probe-";
constexpr size_t kLaunchIdLength = 12;

constexpr const char* kLaunchedMark = "launched";    // mpirun or srun ran.
constexpr const char* kSubmittedMark = "submitted";  // A batch job will need the probe later.
constexpr const char* kStartedMark = "started";      // A rank began to start MPI.
constexpr const char* kCauseMark = "cause";          // It holds the text of explainUnmeasured.
// These warnings have been given.
constexpr const char* kOtherReleaseMark = "other-release";
constexpr const char* kWrongLauncherMark = "wrong-launcher";

// A link to the probe. AddressSanitizer aborts unless the first library's name contains
// "libasan.so", since an earlier library could override its interceptors. The probe overrides none.
constexpr const char* kPreloadName = "librankgauge_probe-before-libasan.so";

inline std::string preloadPath(const std::string& folder) { return folder + "/" + kPreloadName; }

inline bool namesProbe(const std::string& paths) {
  return paths.find("librankgauge_probe") != std::string::npos;
}

// The path of the loaded library that holds an address.
std::string libraryOf(const void* address);
std::vector<std::string> loadedLibraries();
// The folder of the calling library.
std::string probeFolder();
// Zeros under the Java agent, which belongs to no launch.
std::string launchId();

bool isRegularFile(const std::string& path);
// Creates a marker file. Returns whether this process was the first to do so.
bool leaveMark(const char* name, const std::string& text = "");

// Prints why the job is not measured, once per job, and saves the cause for `run`.
void explainUnmeasured(const std::string& cause);

}  // namespace rankgauge
