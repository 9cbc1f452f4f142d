#include "probe/lookup.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "boot/mpi_family.h"

namespace rankgauge {
namespace {

void* hooks;

Dl_info libraryOf(const void* address) {
  Dl_info library{};
  dladdr(address, &library);
  return library;
}

// Python opens its modules' libraries privately, where RTLD_NEXT does not look.
void* privateDefinitionOf(const char* symbol) {
  // Not dl_iterate_phdr: its callback holds a lock that dlopen takes in the other order.
  link_map* first = nullptr;
  dlinfo(dlopen(nullptr, RTLD_LAZY), RTLD_DI_LINKMAP, &first);
  for (const link_map* map = first; map != nullptr; map = map->l_next) {
    void* library = dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    void* found = dlsym(library, symbol);
    dlclose(library);
    if (found != nullptr && libraryOf(found).dli_fbase != libraryOf(&hooks).dli_fbase) return found;
  }
  return nullptr;
}

// The hooks look for MPI's symbols in the global scope.
void exposePrivateMpi() {
  if (dlsym(RTLD_DEFAULT, "PMPI_Init") != nullptr) return;
  if (const void* init = privateDefinitionOf("MPI_Init")) {
    dlopen(libraryOf(init).dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
  }
}

void loadHooks() {
  exposePrivateMpi();
  const char* family = familyOf(RTLD_DEFAULT);
  if (family == nullptr) {
    fputs("rankgauge: not measured: this MPI library is neither Open MPI nor MPICH\n", stderr);
    return;
  }
  const char* own = libraryOf(&hooks).dli_fname;
  const char* slash = strrchr(own, '/');
  const int folder = slash == nullptr ? 0 : static_cast<int>(slash + 1 - own);
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.*slibrankgauge_hooks_%s.so", folder, own, family);
  hooks = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  if (hooks == nullptr) {
    fprintf(stderr, "rankgauge: not measured: no probe for %s (%s)\n", family, dlerror());
  }
}

}  // namespace

void* otherDefinitionOf(const char* symbol) {
  void* next = dlsym(RTLD_NEXT, symbol);
  return next != nullptr ? next : privateDefinitionOf(symbol);
}

void* symbolOfHooks(const char* symbol) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, loadHooks);
  return hooks == nullptr ? nullptr : dlsym(hooks, symbol);
}

void missingFunction() {
  fputs("rankgauge: the program called an MPI function that its MPI library lacks\n", stderr);
  _Exit(127);
}

}  // namespace rankgauge
