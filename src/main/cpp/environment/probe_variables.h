// The environment variables that carry the probe to a job's ranks.
#pragma once

#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "environment/probe_folder.h"

namespace rankgauge {

constexpr const char* kOutputVariable = "RANKGAUGE_OUTPUT";
constexpr const char* kInjectionVariable = "CUDA_INJECTION64_PATH";
// Set within Hydra's mpiexec, to a value that no other launch has.
constexpr const char* kLaunchVariable = "RANKGAUGE_LAUNCH";

// How many ranks the launcher that started this process has started; 0 if none did.
inline int64_t ranksOfLauncher() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* size = getenv(name)) return strtoll(size, nullptr, 10);
  }
  return 0;
}

// The settings that a measured rank reads.
constexpr const char* kProbeSettings[] = {
    "RANKGAUGE_ALIGN_CLOCKS", "RANKGAUGE_CLOCK", "RANKGAUGE_COUNTERS", "RANKGAUGE_CUPTI",
    "RANKGAUGE_FILES",        "RANKGAUGE_GPU",   "RANKGAUGE_PROFILE",  "RANKGAUGE_SNAPSHOTS"};

// The names of the probe's variables that are set in this process.
inline std::vector<std::string> variablesForRanks() {
  std::vector<std::string> names;
  if (getenv(kOutputVariable) == nullptr) return names;
  for (const char* path : {"LD_PRELOAD", kInjectionVariable, "LD_LIBRARY_PATH"}) {
    const char* value = getenv(path);
    if (value != nullptr && strstr(value, kProbeFolderPrefix) != nullptr) names.emplace_back(path);
  }
  names.emplace_back(kOutputVariable);
  for (const char* setting : kProbeSettings) {
    if (getenv(setting) != nullptr) names.emplace_back(setting);
  }
  return names;
}

}  // namespace rankgauge
