#include <dlfcn.h>

#include "kernels/kernels.h"

namespace rankgauge::kernels {

int launchOnDevice(int64_t function, int64_t repetitions) noexcept {
  // As cuda.h has it, which a build may lack.
  using Launch = int(void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                     void*, void**, void**);
  auto* launch = reinterpret_cast<Launch*>(dlsym(RTLD_DEFAULT, "cuLaunchKernel"));
  int result = launch == nullptr ? -1 : 0;
  for (int64_t i = 0; i < repetitions && result == 0; ++i) {
    result =
        launch(reinterpret_cast<void*>(function), 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr);
  }
  return result;
}

}  // namespace rankgauge::kernels
