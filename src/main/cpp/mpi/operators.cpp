#include "mpi/convert.h"

namespace rankgauge::binding {
namespace {

template <class Unsigned>
void addWrapping(void* earlier, void* later, int* count, MPI_Datatype* /*type*/) {
  const auto* from = static_cast<const Unsigned*>(earlier);
  auto* to = static_cast<Unsigned*>(later);
  const int length = *count;
#pragma omp simd
  for (int i = 0; i < length; ++i) to[i] += from[i];
}

template <class Unsigned>
int64_t wrappingSum() {
  static const int64_t handle = [] {
    MPI_Op op = MPI_OP_NULL;
    PMPI_Op_create(addWrapping<Unsigned>, 1, &op);
    return toLong(op);
  }();
  return handle;
}

Combiner javaCombiner;

void combineInJava(void* earlier, void* later, int* count, MPI_Datatype* type) {
  javaCombiner(toLong(*type), toLong(earlier), toLong(later), *count);
}

}  // namespace

int64_t predefinedOp(int op, int64_t type) noexcept {
  if (kSaturatesShortSums && op == OP_SUM) {
    if (typeOf(type) == MPI_INT8_T) return wrappingSum<uint8_t>();
    if (typeOf(type) == MPI_INT16_T || typeOf(type) == MPI_UINT16_T) return wrappingSum<uint16_t>();
  }
  const MPI_Op ops[] = {MPI_SUM,  MPI_PROD, MPI_MIN,  MPI_MAX,    MPI_LAND,   MPI_LOR,    MPI_LXOR,
                        MPI_BAND, MPI_BOR,  MPI_BXOR, MPI_MINLOC, MPI_MAXLOC, MPI_REPLACE};
  return toLong(ops[op]);
}

int createUserOps(Combiner combiner, int64_t out) noexcept {
  javaCombiner = combiner;
  const int code = PMPI_Op_create(combineInJava, 1, HandleOut<MPI_Op>(out));
  if (code != MPI_SUCCESS) return code;
  return PMPI_Op_create(combineInJava, 0, HandleOut<MPI_Op>(out + 8));
}

}  // namespace rankgauge::binding
