// A user's kernels. The stand-in driver has the same in C.

__device__ unsigned long long now() {
  unsigned long long nanoseconds;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
}

__device__ void wait(unsigned long long nanoseconds) {
  for (const unsigned long long start = now(); now() - start < nanoseconds;) {
  }
}

extern "C" __global__ void spin(unsigned long long nanoseconds) { wait(nanoseconds); }

// Named as one of NCCL's.
__global__ void ncclDevKernel_SendRecv(unsigned long long nanoseconds) { wait(nanoseconds); }

// With 16 KiB of static shared memory.
extern "C" __global__ void spinWithTile(unsigned long long nanoseconds) {
  __shared__ volatile unsigned long long tile[2048];
  tile[threadIdx.x] = nanoseconds;
  wait(tile[threadIdx.x]);
}

extern "C" __global__ void axpy(double a, const double* x, double* y, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] += a * x[i];
}
