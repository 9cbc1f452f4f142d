// Looks up symbols that only some MPI libraries have. The library may have been opened with
// RTLD_LOCAL, as Python does, and so be absent from the global scope.
#pragma once

#include <dlfcn.h>

#include "abi/family.h"

namespace rankgauge {

// The path of the MPI library, or null if it is unknown.
inline const char* fileOfMpi() {
  Dl_info library{};
  return dladdr(reinterpret_cast<void*>(&PMPI_Get_version), &library) != 0 ? library.dli_fname
                                                                           : nullptr;
}

// A symbol of the MPI library or of one that it needs, or null.
inline void* symbolOfMpi(const char* name) {
  static void* const library = dlopen(fileOfMpi(), RTLD_LAZY | RTLD_NOLOAD);
  return library == nullptr ? nullptr : dlsym(library, name);
}

}  // namespace rankgauge
