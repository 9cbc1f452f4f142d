#include "collectives/combine.h"

#include <type_traits>

#include "abi/predefined.h"

namespace rankgauge::collectives {
namespace {

template <int kOp, class T>
inline T apply(T a, T b) {
  // Integers wrap around, as Java's do.
  using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;
  if constexpr (kOp == OP_SUM) return static_cast<T>(static_cast<Wide>(a) + static_cast<Wide>(b));
  if constexpr (kOp == OP_PRODUCT)
    return static_cast<T>(static_cast<Wide>(a) * static_cast<Wide>(b));
  if constexpr (kOp == OP_MIN) return b < a ? b : a;
  if constexpr (kOp == OP_MAX) return b > a ? b : a;
  if constexpr (kOp == OP_LOGICAL_AND) return a != 0 && b != 0;
  if constexpr (kOp == OP_LOGICAL_OR) return a != 0 || b != 0;
  if constexpr (kOp == OP_LOGICAL_XOR) return (a != 0) != (b != 0);
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(kOp == OP_BITWISE_AND ? a & b : kOp == OP_BITWISE_OR ? a | b : a ^ b);
  }
  return a;
}

template <int kOp, class T>
void combine(char* result, const char* earlier, const char* later, int64_t bytes) {
  auto* out = reinterpret_cast<T*>(result);
  const auto* a = reinterpret_cast<const T*>(earlier);
  const auto* b = reinterpret_cast<const T*>(later);
  const auto count = static_cast<int64_t>(bytes / sizeof(T));
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) out[i] = apply<kOp>(a[i], b[i]);
}

template <class T>
Operator of(int type, int op) {
  static constexpr decltype(Operator::combine) kLoops[] = {
      combine<OP_SUM, T>,         combine<OP_PRODUCT, T>,     combine<OP_MIN, T>,
      combine<OP_MAX, T>,         combine<OP_LOGICAL_AND, T>, combine<OP_LOGICAL_OR, T>,
      combine<OP_LOGICAL_XOR, T>, combine<OP_BITWISE_AND, T>, combine<OP_BITWISE_OR, T>,
      combine<OP_BITWISE_XOR, T>};
  return {type * OP_REPLACE + op, sizeof(T), kLoops[op]};
}

}  // namespace

Operator operatorOf(int type, int op) {
  switch (type) {
    case TYPE_DOUBLE:
      return of<double>(type, op);
    case TYPE_FLOAT:
      return of<float>(type, op);
    case TYPE_LONG:
      return of<int64_t>(type, op);
    case TYPE_INT:
      return of<int32_t>(type, op);
    case TYPE_SHORT:
      return of<int16_t>(type, op);
    case TYPE_CHAR:
      return of<uint16_t>(type, op);
    default:
      return of<int8_t>(type, op);
  }
}

}  // namespace rankgauge::collectives
