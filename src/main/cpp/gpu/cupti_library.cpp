#include "gpu/cupti_library.h"

#include <dlfcn.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

namespace rankgauge::gpu {
namespace {

// CUDA 11.0 has the version 13. From CUDA 13.0 on, the version is the toolkit's.
constexpr uint32_t kOldestVersion = 13;
constexpr uint32_t kFirstUnknownVersion = 140000;

constexpr const char* kNames[] = {"libcupti.so.13", "libcupti.so.12", "libcupti.so.11.8",
                                  "libcupti.so"};

void* openByName(int mode) {
  for (const char* name : kNames) {
    if (void* library = dlopen(name, mode)) return library;
  }
  return nullptr;
}

void* openInToolkit(const char* toolkit) {
  if (toolkit == nullptr || *toolkit == '\0') return nullptr;
  for (const char* folder : {"lib64", "extras/CUPTI/lib64", "lib"}) {
    for (const char* name : kNames) {
      char path[PATH_MAX];
      snprintf(path, sizeof path, "%s/%s/%s", toolkit, folder, name);
      if (void* library = dlopen(path, RTLD_LAZY)) return library;
    }
  }
  return nullptr;
}

void* openCupti() {
  const char* chosen = getenv("RANKGAUGE_CUPTI");
  if (chosen != nullptr && *chosen != '\0') return dlopen(chosen, RTLD_LAZY);
  // Prefer a CUPTI that the program has loaded, so that the process does not get two.
  void* library = openByName(RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) library = openByName(RTLD_LAZY);
  if (library == nullptr) library = openInToolkit(getenv("CUDA_HOME"));
  if (library == nullptr) library = openInToolkit(getenv("CUDA_PATH"));
  return library != nullptr ? library : openInToolkit("/usr/local/cuda");
}

}  // namespace

GpuProblem CuptiLibrary::load() {
  void* library = openCupti();
  if (library == nullptr) return GpuProblem::kNoCupti;
  bool complete = true;
#define RANKGAUGE_FIND(name)                                              \
  name = reinterpret_cast<decltype(name)>(dlsym(library, "cupti" #name)); \
  complete = complete && name != nullptr;
  RANKGAUGE_CUPTI_FUNCTIONS(RANKGAUGE_FIND)
#undef RANKGAUGE_FIND
#ifdef RANKGAUGE_DEVICE_GRAPHS
  ActivityEnableDeviceGraph = reinterpret_cast<decltype(&cuptiActivityEnableDeviceGraph)>(
      dlsym(library, "cuptiActivityEnableDeviceGraph"));
#endif
  uint32_t version = 0;
  const bool known = complete && GetVersion(&version) == CUPTI_SUCCESS &&
                     version >= kOldestVersion && version < kFirstUnknownVersion;
  return known ? GpuProblem::kNone : GpuProblem::kUnknownCupti;
}

}  // namespace rankgauge::gpu
