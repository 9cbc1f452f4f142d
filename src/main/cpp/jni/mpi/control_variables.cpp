#include "abi/control_variables.h"

#include <string>

#include "jni/mpi/convert.h"

namespace rankgauge::binding {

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

int readVariable(const char* name) noexcept { return integerVariable(name); }

bool writeVariable(const char* name, int value) noexcept {
  return withHandle(
      name, [value](MPI_T_cvar_handle handle) { return PMPI_T_cvar_write(handle, &value); });
}

}  // namespace rankgauge::binding
