#pragma once

namespace rankgauge {

// The binary interface of an MPI library, told by a symbol that mpi.h makes every program of that
// family refer to. The file's name tells nothing: Cray's is libmpi_gnu_123. Null for any other.
template <class HasSymbol>
const char* familyOf(HasSymbol has) {
  if (has("ompi_mpi_comm_world")) return "openmpi";
  if (has("MPIR_Dup_fn")) return "mpich";
  return nullptr;
}

}  // namespace rankgauge
