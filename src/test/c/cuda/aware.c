/* Preloaded, it makes any MPI say that it is CUDA-aware. */
#include <stdbool.h>

bool opal_built_with_cuda_support = true;

int MPIX_Query_cuda_support(void) { return 1; }
