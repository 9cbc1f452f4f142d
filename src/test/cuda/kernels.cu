// A user's kernels. The stand-in driver has the same in C.

__device__ unsigned long long now() {
  unsigned long long nanoseconds;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
}

extern "C" __global__ void spin(unsigned long long nanoseconds) {
  for (const unsigned long long start = now(); now() - start < nanoseconds;) {
  }
}

extern "C" __global__ void axpy(double a, const double* x, double* y, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] += a * x[i];
}
