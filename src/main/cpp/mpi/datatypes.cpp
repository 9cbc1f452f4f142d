#include <vector>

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

}  // namespace

int64_t predefinedType(int type) noexcept {
  const MPI_Datatype types[] = {MPI_INT8_T,  MPI_INT16_T, MPI_UINT16_T, MPI_INT,
                                MPI_INT64_T, MPI_FLOAT,   MPI_DOUBLE,   MPI_C_BOOL};
  return toLong(types[type]);
}

int64_t predefinedOp(int op, int64_t type) noexcept {
  if (kSaturatesShortSums && op == OP_SUM) {
    if (typeOf(type) == MPI_INT8_T) return wrappingSum<uint8_t>();
    if (typeOf(type) == MPI_INT16_T || typeOf(type) == MPI_UINT16_T) return wrappingSum<uint16_t>();
  }
  const MPI_Op ops[] = {MPI_SUM, MPI_PROD, MPI_MIN,  MPI_MAX, MPI_LAND,
                        MPI_LOR, MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR};
  return toLong(ops[op]);
}

int structType(int fields, const int* lengths, const int64_t* offsets, const int64_t* types,
               int64_t extent, int64_t out) noexcept {
  const std::vector<MPI_Aint> displacements(offsets, offsets + fields);
  std::vector<MPI_Datatype> handles(fields);
  for (int i = 0; i < fields; ++i) handles[i] = typeOf(types[i]);
  MPI_Datatype unpadded = MPI_DATATYPE_NULL;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  int code =
      PMPI_Type_create_struct(fields, lengths, displacements.data(), handles.data(), &unpadded);
  if (code != MPI_SUCCESS) return code;
  code = PMPI_Type_create_resized(unpadded, 0, extent, &type);
  PMPI_Type_free(&unpadded);
  if (code == MPI_SUCCESS) code = PMPI_Type_commit(&type);
  words(out)[0] = toLong(type);
  return code;
}

}  // namespace rankgauge::binding
