// The library's control variables, through MPI_T.
#pragma once

#include "abi/family.h"

namespace rankgauge {

// Returns -1 if there is no such variable. MPI_T is never finalized: that would close components
// that MPI still uses.
inline int indexOfVariable(const char* name) {
  static const bool started = [] {
    // Open MPI 4.1 also applies this argument to MPI's own thread level.
    int level = MPI_THREAD_SINGLE;
    PMPI_Query_thread(&level);
    return PMPI_T_init_thread(level, &level) == MPI_SUCCESS;
  }();
  int index = -1;
  return started && PMPI_T_cvar_get_index(name, &index) == MPI_SUCCESS ? index : -1;
}

template <class Use>
bool withHandle(const char* name, Use use) {
  const int index = indexOfVariable(name);
  MPI_T_cvar_handle handle{};
  int count = 0;
  if (index < 0 || PMPI_T_cvar_handle_alloc(index, nullptr, &handle, &count) != MPI_SUCCESS)
    return false;
  const bool done = use(handle) == MPI_SUCCESS;
  PMPI_T_cvar_handle_free(&handle);
  return done;
}

// -1 if there is none.
inline int integerVariable(const char* name) {
  int value = -1;
  withHandle(name, [&value](MPI_T_cvar_handle handle) { return PMPI_T_cvar_read(handle, &value); });
  return value;
}

}  // namespace rankgauge
