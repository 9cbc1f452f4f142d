// The part of the probe that is preloaded. It links to no MPI, and does nothing in a process that
// calls none (mpirun, shells, ssh). The first MPI call finds the process's MPI library, loads the
// hooks of its family, and points every entry at its hook; from then on an entry is one jump.
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "boot/mpi_family.h"
#include "probe/attach.h"

// Every MPI argument is an integer or a pointer, and 64-bit Linux passes each in a word of its own.
using Word = uintptr_t;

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
  const char* name;
  void* target;
};

const Entry kEntries[] = {
#define RANKGAUGE_FUNCTION(name, ...) {"MPI_" #name, &target##name},
#include "mpi_functions.inc"
#undef RANKGAUGE_FUNCTION
};

// As the dynamic loader would have done without the probe.
int missingFunction() {
  fputs("rankgauge: the program called an MPI function that its MPI library lacks\n", stderr);
  _Exit(127);
}

// Python opens MPI privately, where RTLD_NEXT does not look. The hooks need its symbols too, so the
// library is made global.
void exposePrivateMpi() {
  if (dlsym(RTLD_DEFAULT, "PMPI_Init") != nullptr) return;
  Dl_info mpi{};
  // Not dl_iterate_phdr: its callback holds a lock that dlopen takes in the other order.
  link_map* first = nullptr;
  dlinfo(dlopen(nullptr, RTLD_LAZY), RTLD_DI_LINKMAP, &first);
  for (const link_map* map = first; map != nullptr && mpi.dli_fname == nullptr; map = map->l_next) {
    void* library = dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    const void* init = dlsym(library, "MPI_Init");
    Dl_info own{};
    dladdr(kEntries, &own);
    if (init != nullptr && dladdr(init, &mpi) != 0 && mpi.dli_fbase == own.dli_fbase) mpi = {};
    if (mpi.dli_fname != nullptr) dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
    dlclose(library);
  }
}

// Null, with a warning, when this MPI cannot be measured.
decltype(&rankgauge_hook) loadHooks() {
  const char* family = rankgauge::familyOf(RTLD_DEFAULT);
  if (family == nullptr) {
    fputs("rankgauge: not measured: this MPI library is neither Open MPI nor MPICH\n", stderr);
    return nullptr;
  }
  Dl_info own{};
  dladdr(kEntries, &own);
  const char* slash = strrchr(own.dli_fname, '/');
  const int folder = slash == nullptr ? 0 : static_cast<int>(slash + 1 - own.dli_fname);
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.*slibrankgauge_hooks_%s.so", folder, own.dli_fname, family);
  void* hooks = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  if (hooks == nullptr) {
    fprintf(stderr, "rankgauge: not measured: no probe for %s (%s)\n", family, dlerror());
    return nullptr;
  }
  return reinterpret_cast<decltype(&rankgauge_hook)>(dlsym(hooks, "rankgauge_hook"));
}

void attach() {
  exposePrivateMpi();
  const auto hookFor = loadHooks();
  for (const Entry& entry : kEntries) {
    // The next MPI_ rather than PMPI_, so that another preloaded profiler keeps working.
    void* next = dlsym(RTLD_NEXT, entry.name);
    void* hook = next != nullptr && hookFor != nullptr ? hookFor(entry.name, next) : nullptr;
    if (next == nullptr) next = reinterpret_cast<void*>(missingFunction);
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
