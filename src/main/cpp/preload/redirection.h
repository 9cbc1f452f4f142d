// The probe exports no MPI function; it patches the MPI library's symbol table instead. So a
// program finds exactly the functions that its library has, and every call is intercepted: by name,
// through a dlopen handle, or from another tool's PMPI wrapper.
#pragma once

#include "preload/loaded_object.h"

namespace rankgauge {

// A function of some library, and the probe's entry that stands in for it.
struct Redirection {
  const char* name;
  void* entry;
  // 0 until a library that has the function has been redirected.
  uintptr_t original;

  template <class Function>
  Function* originalAs() const {
    return reinterpret_cast<Function*>(original);
  }
};

// Compilers turn this cast into a relocation, so the tables are ready before any constructor runs.
#define RANKGAUGE_ENTRY(function) reinterpret_cast<void*>(function)

// Whether the library defines the function, and no other library that is still loaded has been
// redirected to its entry.
bool canRedirect(const LoadedObject& library, const Redirection& function);

// Makes the library's symbols lead to the entries, for later look-ups and for the references that
// are bound already. A name that begins with PMPI_ stands for its MPI_ twin too.
void redirect(const LoadedObject& library, Redirection* functions, size_t count);

// Each is called repeatedly with every loaded object, and redirects the objects that it recognizes.
void redirectC(const LoadedObject& object);
void redirectFiles(const LoadedObject& object);
void redirectFortran(const LoadedObject& object);
void redirectOpenMpiLauncher(const LoadedObject& object);

}  // namespace rankgauge
