// The library's control variables, through MPI_T.
#include <string>

#include "mpi/convert.h"

namespace rankgauge::binding {
namespace {

// -1 if there is none. MPI_T is never finalized: that would close components that MPI still uses.
int indexOfVariable(const char* name) {
  static const bool started = [] {
    // Open MPI 4.1 takes this for MPI's own thread level too.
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

}  // namespace

const char* variableChoices(const char* name) noexcept {
  static thread_local std::string lines;
  lines.clear();
  const int index = indexOfVariable(name);
  MPI_T_enum choices = MPI_T_ENUM_NULL;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  int noName = 0;
  int noText = 0;
  int unused[3];
  int count = 0;
  if (index >= 0) {
    PMPI_T_cvar_get_info(index, nullptr, &noName, &unused[0], &type, &choices, nullptr, &noText,
                         &unused[1], &unused[2]);
  }
  noName = 0;
  if (choices != MPI_T_ENUM_NULL) PMPI_T_enum_get_info(choices, &count, nullptr, &noName);
  for (int i = 0; i < count; ++i) {
    char item[128] = {};
    int length = sizeof item;
    int value = 0;
    PMPI_T_enum_get_item(choices, i, &value, item, &length);
    lines += std::to_string(value) + " " + item + "\n";
  }
  return lines.c_str();
}

int readVariable(const char* name) noexcept {
  int value = -1;
  withHandle(name, [&value](MPI_T_cvar_handle handle) { return PMPI_T_cvar_read(handle, &value); });
  return value;
}

bool writeVariable(const char* name, int value) noexcept {
  return withHandle(
      name, [value](MPI_T_cvar_handle handle) { return PMPI_T_cvar_write(handle, &value); });
}

}  // namespace rankgauge::binding
