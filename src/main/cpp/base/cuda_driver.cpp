// Avoids cuda.h, so that a build without it can still detect that a program uses CUDA. CUresult and
// CUdevice are ints, and success is 0.
#include "base/cuda_driver.h"

#include <dlfcn.h>
#include <endian.h>

namespace rankgauge::cuda_driver {
namespace {

constexpr const char* kLibrary = "libcuda.so.1";

template <class... Arguments>
bool call(const char* name, Arguments... arguments) {
  void* library = dlopen(kLibrary, RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return false;
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name));
  const bool succeeded = function != nullptr && function(arguments...) == 0;
  dlclose(library);
  return succeeded;
}

}  // namespace

bool load() { return dlopen(kLibrary, RTLD_LAZY) != nullptr; }

int deviceCount() {
  int count = 0;
  return call("cuDeviceGetCount", &count) ? count : 0;
}

bool hasPrimaryContext(int ordinal) {
  int device = 0;
  unsigned flags = 0;
  int active = 0;
  return call("cuDeviceGet", &device, ordinal) &&
         call("cuDevicePrimaryCtxGetState", device, &flags, &active) && active != 0;
}

bool readUuid(int ordinal, int64_t& high, int64_t& low) {
  int device = 0;
  uint64_t uuid[2] = {};
  // Drivers before 11.4 have only the first version, which gives all MIG instances one UUID.
  const bool known =
      call("cuDeviceGet", &device, ordinal) &&
      (call("cuDeviceGetUuid_v2", &uuid, device) || call("cuDeviceGetUuid", &uuid, device));
  high = static_cast<int64_t>(be64toh(uuid[0]));
  low = static_cast<int64_t>(be64toh(uuid[1]));
  return known;
}

}  // namespace rankgauge::cuda_driver
