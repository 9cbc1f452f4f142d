#include <vector>

#include "mpi/convert.h"

namespace rankgauge::binding {

int64_t predefinedType(int type) noexcept {
  const MPI_Datatype types[] = {MPI_INT8_T,  MPI_INT16_T, MPI_UINT16_T, MPI_INT,
                                MPI_INT64_T, MPI_FLOAT,   MPI_DOUBLE,   MPI_C_BOOL};
  return toLong(types[type]);
}

int64_t predefinedOp(int op) noexcept {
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
