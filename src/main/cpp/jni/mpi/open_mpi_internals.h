// What the binding reads and changes inside Open MPI. On any other library it finds nothing.
#pragma once

#include <string>

#include "abi/mpi_symbols.h"

namespace rankgauge::binding {

// Where a component keeps a parameter, or null if it is not in use. MPI_T refuses to write these.
template <class Value>
Value* parameterOfOpenMpi(const std::string& name) {
  const auto find =
      reinterpret_cast<int (*)(const char*, int*)>(symbolOfMpi("mca_base_var_find_by_name"));
  const auto locate =
      reinterpret_cast<int (*)(int, void*, void*, void*)>(symbolOfMpi("mca_base_var_get_value"));
  int index = 0;
  Value* storage = nullptr;
  if (find == nullptr || locate == nullptr || find(name.c_str(), &index) != 0) return nullptr;
  return locate(index, static_cast<void*>(&storage), nullptr, nullptr) == 0 ? storage : nullptr;
}

// For a series such as "4.1".
inline bool isOpenMpiOf(const std::string& series) {
  char version[MPI_MAX_LIBRARY_VERSION_STRING] = {};
  int length = 0;
  PMPI_Get_library_version(version, &length);
  return std::string(version).rfind("Open MPI v" + series + ".", 0) == 0;
}

// Open MPI 4.1 takes locks at every level above SINGLE, and 5 only at MULTIPLE. Threads that take
// turns need none, unless the TCP transport runs a thread of its own.
inline void dropLocksOfOpenMpi() {
  if (!isOpenMpiOf("4.1")) return;
  const int* hasOwnThread = parameterOfOpenMpi<int>("btl_tcp_progress_thread");
  auto* takesLocks = static_cast<bool*>(symbolOfMpi("opal_uses_threads"));
  if (takesLocks != nullptr && (hasOwnThread == nullptr || *hasOwnThread == 0)) *takesLocks = false;
}

}  // namespace rankgauge::binding
