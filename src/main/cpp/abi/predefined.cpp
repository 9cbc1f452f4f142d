#include "abi/predefined.h"

#include "abi/family.h"

namespace rankgauge {
namespace {

template <class Unsigned, int kOp>
void combine(void* earlier, void* later, int* count, MPI_Datatype* /*type*/) {
  const auto* from = static_cast<const Unsigned*>(earlier);
  auto* to = static_cast<Unsigned*>(later);
  const int length = *count;
#pragma omp simd
  for (int i = 0; i < length; ++i) {
    if constexpr (kOp == OP_SUM) {
      to[i] += from[i];
    } else {
      to[i] = (from[i] < to[i]) == (kOp == OP_MIN) ? from[i] : to[i];
    }
  }
}

// Replaces an operator that an MPI library gets wrong.
template <class Unsigned, int kOp>
int64_t replacementOp() {
  static const int64_t handle = [] {
    MPI_Op op = MPI_OP_NULL;
    PMPI_Op_create(combine<Unsigned, kOp>, 1, &op);
    return toLong(op);
  }();
  return handle;
}

}  // namespace

int64_t predefinedType(int type) noexcept {
  const MPI_Datatype types[] = {MPI_INT8_T,  MPI_INT16_T, MPI_UINT16_T, MPI_INT,
                                MPI_INT64_T, MPI_FLOAT,   MPI_DOUBLE,   MPI_C_BOOL};
  return toLong(types[type]);
}

int64_t predefinedOp(int op, int64_t type) noexcept {
  if (kSaturatesShortSums && op == OP_SUM) {
    if (typeOf(type) == MPI_INT8_T) return replacementOp<uint8_t, OP_SUM>();
    if (typeOf(type) == MPI_INT16_T || typeOf(type) == MPI_UINT16_T)
      return replacementOp<uint16_t, OP_SUM>();
  }
  if (kComparesUnsignedAsSigned && typeOf(type) == MPI_UINT16_T) {
    if (op == OP_MIN) return replacementOp<uint16_t, OP_MIN>();
    if (op == OP_MAX) return replacementOp<uint16_t, OP_MAX>();
  }
  const MPI_Op ops[] = {MPI_SUM,    MPI_PROD,   MPI_MIN,     MPI_MAX,  MPI_LAND,
                        MPI_LOR,    MPI_LXOR,   MPI_BAND,    MPI_BOR,  MPI_BXOR,
                        MPI_MINLOC, MPI_MAXLOC, MPI_REPLACE, MPI_NO_OP};
  return toLong(ops[op]);
}

}  // namespace rankgauge
