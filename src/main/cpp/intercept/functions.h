// The MPI functions that are counted. The build lists them from mpi.h, as
// RANKGAUGE_FUNCTION(name without MPI_, parameters, arguments).
#pragma once

#include <cstddef>
#include <iterator>
#include <string_view>

namespace rankgauge {

enum class Function {
#define RANKGAUGE_FUNCTION(name, ...) name,
#include "mpi_functions.inc"
#undef RANKGAUGE_FUNCTION
};

inline constexpr const char* kFunctionNames[] = {
#define RANKGAUGE_FUNCTION(name, ...) "MPI_" #name,
#include "mpi_functions.inc"
#undef RANKGAUGE_FUNCTION
};

// The recorder's id of each Function, valid after registerFunctions().
inline int functionIds[std::size(kFunctionNames)];

constexpr size_t indexOf(Function function) { return static_cast<size_t>(function); }

// -1 for a function that this family lacks.
constexpr int indexOf(std::string_view name) {
  for (size_t i = 0; i < std::size(kFunctionNames); ++i) {
    if (name == kFunctionNames[i]) return static_cast<int>(i);
  }
  return -1;
}

}  // namespace rankgauge
