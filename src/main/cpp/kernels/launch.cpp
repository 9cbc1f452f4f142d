#include <sched.h>

#include <algorithm>
#include <vector>

#include "kernels/kernels.h"
#include "kernels/openmp.h"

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

void confineThreads(int threads, const int* cpus, int count, bool oneEach) noexcept {
  const size_t sets = *std::max_element(cpus, cpus + count) / CPU_SETSIZE + 1;
#pragma omp parallel num_threads(threads)
  {
    std::vector<cpu_set_t> mask(sets);
    const size_t bytes = sets * sizeof(cpu_set_t);
    for (int i = 0; i < count; ++i) {
      if (!oneEach || i == omp_get_thread_num() % count) CPU_SET_S(cpus[i], bytes, mask.data());
    }
    sched_setaffinity(0, bytes, mask.data());
  }
}

}  // namespace rankgauge::kernels
