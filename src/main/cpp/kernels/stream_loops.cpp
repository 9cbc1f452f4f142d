#include "kernels/stream_loops.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "kernels/kernels.h"

namespace rankgauge::kernels {
namespace {

#if defined(__AVX512F__)
using Vector = __m512d;
#elif defined(__AVX2__)
using Vector = __m256d;
#else
using Vector = double __attribute__((vector_size(16), may_alias));
#endif

constexpr int64_t kLanes = sizeof(Vector) / sizeof(double);
constexpr int64_t kStep = 4 * kLanes;

template <bool kNonTemporal>
inline void store(double* place, Vector value) {
  if constexpr (kNonTemporal) {
#if defined(__AVX512F__)
    return _mm512_stream_pd(place, value);
#elif defined(__AVX2__)
    return _mm256_stream_pd(place, value);
#elif defined(__x86_64__)
    return _mm_stream_pd(place, value);
#endif
  }
  *reinterpret_cast<Vector*>(place) = value;
}

template <int kKernel, class Value>
inline Value resultOf(Value a, Value b) {
  if constexpr (kKernel == COPY) return a;
  if constexpr (kKernel == SCALE) return kScalar * a;
  if constexpr (kKernel == ADD) return a + b;
  return a + kScalar * b;
}

template <int kKernel, bool kNonTemporal>
void loop(double* result, const double* a, const double* b, int64_t count) {
  int64_t i = 0;
  for (; i + kStep <= count; i += kStep) {
#pragma GCC unroll 4
    for (int64_t part = 0; part < kStep; part += kLanes) {
      store<kNonTemporal>(result + i + part,
                          resultOf<kKernel>(*reinterpret_cast<const Vector*>(a + i + part),
                                            *reinterpret_cast<const Vector*>(b + i + part)));
    }
    // Keeps the compiler from turning the copy into a call of memcpy.
    asm volatile("");
  }
  for (; i < count; ++i) result[i] = resultOf<kKernel>(a[i], b[i]);
#ifdef __x86_64__
  if constexpr (kNonTemporal) _mm_sfence();
#endif
}

template <bool kNonTemporal>
constexpr Loop kLoops[] = {loop<COPY, kNonTemporal>, loop<SCALE, kNonTemporal>,
                           loop<ADD, kNonTemporal>, loop<TRIAD, kNonTemporal>};

}  // namespace

Loop RANKGAUGE_LOOP(int kernel, bool nonTemporal) {
  return nonTemporal ? kLoops<true>[kernel] : kLoops<false>[kernel];
}

}  // namespace rankgauge::kernels
