// STREAM's kernels for a GPU. A thread takes two elements, so that each access is 16 bytes wide.
#include <cstdint>

namespace {

constexpr double kScalar = 3;

__device__ int64_t threadNumber() { return int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }

// The arrays begin on a multiple of 16 bytes. A load whose value `of` ignores is compiled away.
template <class Formula>
__device__ void inPairs(double* __restrict__ a, const double* __restrict__ b,
                        const double* __restrict__ c, int64_t count, Formula of) {
  const int64_t pair = threadNumber();
  if (2 * pair + 1 < count) {
    const double2 x = reinterpret_cast<const double2*>(b)[pair];
    const double2 y = reinterpret_cast<const double2*>(c)[pair];
    reinterpret_cast<double2*>(a)[pair] = make_double2(of(x.x, y.x), of(x.y, y.y));
  } else if (2 * pair < count) {
    a[2 * pair] = of(b[2 * pair], c[2 * pair]);
  }
}

}  // namespace

extern "C" {

__global__ void copy(double* a, const double* b, const double* c, int64_t count) {
  inPairs(a, b, c, count, [](double x, double) { return x; });
}

__global__ void scale(double* a, const double* b, const double* c, int64_t count) {
  inPairs(a, b, c, count, [](double x, double) { return kScalar * x; });
}

__global__ void add(double* a, const double* b, const double* c, int64_t count) {
  inPairs(a, b, c, count, [](double x, double y) { return x + y; });
}

__global__ void triad(double* a, const double* b, const double* c, int64_t count) {
  inPairs(a, b, c, count, [](double x, double y) { return x + kScalar * y; });
}

// The yardstick: the triad as a textbook has it.
__global__ void plainTriad(double* a, const double* b, const double* c, int64_t count) {
  const int64_t i = threadNumber();
  if (i < count) a[i] = b[i] + kScalar * c[i];
}

// Element i of a ramp is step * (i % 1024 + 1), which every formula above keeps exact.
__global__ void fillRamp(double* a, double step, int64_t count) {
  const int64_t i = threadNumber();
  if (i < count) a[i] = step * static_cast<double>(i % 1024 + 1);
}

__global__ void checkRamp(const double* a, double step, int64_t count, int* wrong) {
  const int64_t i = threadNumber();
  if (i < count && a[i] != step * static_cast<double>(i % 1024 + 1)) *wrong = 1;
}

__global__ void empty() {}
}
