#include "kernels/kernels.h"

// Not omp.h: GCC's does not parse in clang-tidy.
extern "C" int omp_get_num_threads();

namespace rankgauge::kernels {

int launchEmpty(int threads, int64_t repetitions) noexcept {
  for (int64_t i = 1; i < repetitions; ++i) {
    // The compiler would drop a section with nothing in it.
#pragma omp parallel num_threads(threads)
    asm volatile("");
  }
  int present = 0;
#pragma omp parallel num_threads(threads)
#pragma omp master
  present = omp_get_num_threads();
  return present;
}

}  // namespace rankgauge::kernels
