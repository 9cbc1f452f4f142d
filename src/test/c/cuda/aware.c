/* Preloaded, it makes any MPI say that it is CUDA-aware. */
int MPIX_Query_cuda_support(void) { return 1; }
