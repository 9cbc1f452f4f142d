#include "jni/mpi/convert.h"

namespace rankgauge::binding {
namespace {

Combiner javaCombiner;

void combineInJava(void* earlier, void* later, int* count, MPI_Datatype* type) {
  javaCombiner(toLong(*type), toLong(earlier), toLong(later), *count);
}

}  // namespace

int createUserOps(Combiner combiner, int64_t out) noexcept {
  javaCombiner = combiner;
  const int code = PMPI_Op_create(combineInJava, 1, HandleOut<MPI_Op>(out));
  if (code != MPI_SUCCESS) return code;
  return PMPI_Op_create(combineInJava, 0, HandleOut<MPI_Op>(out + 8));
}

}  // namespace rankgauge::binding
