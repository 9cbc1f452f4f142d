#pragma once

#include <dlfcn.h>

namespace rankgauge {

// The binary interface of an opened MPI library, told by a symbol that mpi.h makes every program of
// that family refer to. Null for any other library.
inline const char* familyOf(void* library) {
  if (dlsym(library, "ompi_mpi_comm_world") != nullptr) return "openmpi";
  if (dlsym(library, "MPIR_Dup_fn") != nullptr) return "mpich";
  return nullptr;
}

}  // namespace rankgauge
