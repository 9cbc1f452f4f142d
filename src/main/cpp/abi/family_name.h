#pragma once

namespace rankgauge {

// Identifies an MPI library's ABI by a symbol that mpi.h makes every program of the family refer
// to. The file name is no guide: Cray's is libmpi_gnu_123. Returns null for an unknown ABI.
template <class HasSymbol>
const char* familyOf(HasSymbol has) {
  if (has("ompi_mpi_comm_world")) return "openmpi";
  if (has("MPIR_Dup_fn")) return "mpich";
  return nullptr;
}

}  // namespace rankgauge
