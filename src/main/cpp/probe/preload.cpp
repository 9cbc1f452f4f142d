// The part of the probe that is preloaded. It links to no MPI, and does nothing in a process that
// calls none (mpirun, shells, ssh). The first MPI call finds the process's MPI library, loads the
// hooks of its family, and points every entry at its hook; from then on an entry is one jump.
#include <dlfcn.h>
#include <pthread.h>

#include "probe/attach.h"
#include "probe/lookup.h"

namespace {

void attachOnce();

#define RANKGAUGE_FUNCTION(name, parameters, arguments) \
  int first##name parameters;                           \
  int(*target##name) parameters = first##name;          \
  int first##name parameters {                          \
    attachOnce();                                       \
    return target##name arguments;                      \
  }
#include "mpi_functions.inc"
#undef RANKGAUGE_FUNCTION

struct Entry {
  const char* profilingName;
  void* target;
};

const Entry kEntries[] = {
#define RANKGAUGE_FUNCTION(name, ...) {"PMPI_" #name, &target##name},
#include "mpi_functions.inc"
#undef RANKGAUGE_FUNCTION
};

void attach() {
  const auto hookFor =
      reinterpret_cast<decltype(&rankgauge_hook)>(rankgauge::symbolOfHooks("rankgauge_hook"));
  for (const Entry& entry : kEntries) {
    // The next MPI_ comes first, so that another preloaded profiler keeps working. There is none
    // when the Java agent has opened the probe.
    const char* name = entry.profilingName + 1;
    void* next = dlsym(RTLD_NEXT, name);
    if (next == nullptr) next = dlsym(RTLD_DEFAULT, entry.profilingName);
    void* hook = next != nullptr && hookFor != nullptr ? hookFor(name, next) : nullptr;
    if (next == nullptr) next = reinterpret_cast<void*>(rankgauge::missingFunction);
    __atomic_store_n(static_cast<void**>(entry.target), hook != nullptr ? hook : next,
                     __ATOMIC_RELEASE);
  }
}

void attachOnce() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, attach);
}

}  // namespace

#define RANKGAUGE_FUNCTION(name, parameters, arguments)                         \
  extern "C" __attribute__((visibility("default"))) int MPI_##name parameters { \
    return target##name arguments;                                              \
  }
#include "mpi_functions.inc"
#undef RANKGAUGE_FUNCTION
