#include "preload/hooks_library.h"

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>

#include "environment/probe_folder.h"

namespace rankgauge {
namespace {

std::atomic<void*> hooks;

}  // namespace

void loadHooks(const char* family, const void* inMpi) {
  // The hooks look for MPI's symbols in the global scope, and Python opens it privately. The handle
  // also keeps the library from being unloaded.
  const std::string mpi = libraryOf(inMpi);
  dlopen(mpi.c_str(), RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
  const std::string path = probeFolder() + "/librankgauge_hooks_" + family + ".so";
  hooks = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (hooks != nullptr) return;
  const std::string failure = dlerror();
  if (access(probeFolder().c_str(), F_OK) != 0) {
    explainUnmeasured("the probe's folder " + probeFolder() + " was removed");
  } else if (access(path.c_str(), F_OK) != 0) {
    explainUnmeasured("this build of Rankgauge has no probe for " + mpi + ", of the family " +
                      family + ". Build it with that MPI's mpicc on the path");
  } else {
    explainUnmeasured("the probe cannot be loaded: " + failure);
  }
}

void* symbolOfHooks(const char* symbol) {
  void* library = hooks;
  return library == nullptr ? nullptr : dlsym(library, symbol);
}

}  // namespace rankgauge
