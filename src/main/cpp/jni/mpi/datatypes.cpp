#include <mutex>
#include <unordered_set>
#include <vector>

#include "jni/mpi/convert.h"
#include "jni/mpi/finalization.h"

namespace rankgauge::binding {
namespace {

// Never destroyed: MPI may be finalized while the process exits.
auto& liveTypes = *new std::unordered_set<int64_t>();
std::mutex liveTypesLock;

int createRepeated(int fields, const int* lengths, const int64_t* offsets, const int64_t* types,
                   int repeats, int64_t stride, MPI_Datatype* made) {
  if (fields == 1 && offsets[0] == 0) {
    return PMPI_Type_create_hvector(repeats, lengths[0], stride, typeOf(types[0]), made);
  }
  const std::vector<MPI_Aint> displacements(offsets, offsets + fields);
  std::vector<MPI_Datatype> handles(fields);
  for (int i = 0; i < fields; ++i) handles[i] = typeOf(types[i]);
  int code = PMPI_Type_create_struct(fields, lengths, displacements.data(), handles.data(), made);
  if (code != MPI_SUCCESS || repeats == 1) return code;
  MPI_Datatype once = *made;
  code = PMPI_Type_create_hvector(repeats, 1, stride, once, made);
  PMPI_Type_free(&once);
  return code;
}

}  // namespace

int64_t pairType(int valueType) noexcept {
  // By TYPE_; MPI has no pair for a byte, a char or a boolean.
  const int64_t pairs[] = {0,
                           toLong(MPI_SHORT_INT),
                           0,
                           toLong(MPI_2INT),
                           toLong(MPI_LONG_INT),
                           toLong(MPI_FLOAT_INT),
                           toLong(MPI_DOUBLE_INT),
                           0};
  return pairs[valueType];
}

int createType(int fields, const int* lengths, const int64_t* offsets, const int64_t* types,
               int repeats, int64_t stride, int64_t extent, int64_t out) noexcept {
  MPI_Datatype unpadded = MPI_DATATYPE_NULL;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  int code = createRepeated(fields, lengths, offsets, types, repeats, stride, &unpadded);
  if (code != MPI_SUCCESS) return code;
  code = PMPI_Type_create_resized(unpadded, 0, extent, &type);
  PMPI_Type_free(&unpadded);
  if (code == MPI_SUCCESS) code = PMPI_Type_commit(&type);
  words(out)[0] = toLong(type);
  const std::lock_guard guard(liveTypesLock);
  if (code == MPI_SUCCESS) liveTypes.insert(toLong(type));
  return code;
}

void freeType(int64_t type) noexcept {
  MPI_Datatype handle = typeOf(type);
  const std::lock_guard guard(liveTypesLock);
  if (liveTypes.erase(type) > 0) PMPI_Type_free(&handle);
}

void freeAllTypes() {
  while (!liveTypes.empty()) freeType(*liveTypes.begin());
}

}  // namespace rankgauge::binding
