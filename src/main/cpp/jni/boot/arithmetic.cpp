// The JIT does not turn a loop over memory off the heap into vector instructions.
#include "jni/boot.h"

#ifdef __x86_64__

#define RANKGAUGE_WIDEST __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define RANKGAUGE_WIDEST
#endif

namespace rankgauge::boot {
namespace {

template <class Value>
__attribute__((always_inline)) inline void addScaled(int64_t to, Value factor, int64_t from,
                                                     int64_t count) {
  auto* sums = reinterpret_cast<Value*>(to);
  const auto* terms = reinterpret_cast<const Value*>(from);
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) sums[i] += factor * terms[i];
}

template <class Value>
__attribute__((always_inline)) inline void scale(int64_t data, Value factor, int64_t count) {
  auto* values = reinterpret_cast<Value*>(data);
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) values[i] *= factor;
}

RANKGAUGE_WIDEST void addScaledWidely(bool doubles, int64_t to, double factor, int64_t from,
                                      int64_t count) {
  if (doubles) return addScaled(to, factor, from, count);
  addScaled(to, static_cast<float>(factor), from, count);
}

RANKGAUGE_WIDEST void scaleWidely(bool doubles, int64_t data, double factor, int64_t count) {
  if (doubles) return scale(data, factor, count);
  scale(data, static_cast<float>(factor), count);
}

}  // namespace

void addScaledElements(bool doubles, int64_t to, double factor, int64_t from,
                       int64_t count) noexcept {
  addScaledWidely(doubles, to, factor, from, count);
}

void scaleElements(bool doubles, int64_t data, double factor, int64_t count) noexcept {
  scaleWidely(doubles, data, factor, count);
}

}  // namespace rankgauge::boot
