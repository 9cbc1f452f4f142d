// Not omp.h: GCC's does not parse in clang-tidy.
#pragma once

extern "C" int omp_get_num_threads();
extern "C" int omp_get_thread_num();
