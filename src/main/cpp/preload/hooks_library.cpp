#include "preload/hooks_library.h"

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <optional>

#include "environment/probe_folder.h"
#include "preload/loaded_object.h"

namespace rankgauge {
namespace {

std::atomic<void*> hooks;

// Python and Julia open MPI privately. Making it global would change what later libraries bind to,
// such as a serial solver with its own stub of MPI. So the hooks' references to MPI are weak, and
// those that the loader has not bound are bound here.
void bindToMpi(const std::string& pathOfHooks, void* mpi) {
  std::optional<LoadedObject> library;
  forEachLoadedObject([&](const LoadedObject& object) {
    if (pathOfHooks == object.path()) library = object;
  });
  if (!library || mpi == nullptr) return;
  ObjectWriter writer(*library);
  library->forEachReference([&](uintptr_t reference, const char* name) {
    const bool isBound = wordAt(reference) != 0 && !library->contains(wordAt(reference));
    if (isBound || (strstr(name, "MPI") == nullptr && strstr(name, "ompi_") == nullptr)) return;
    const void* address = library->defines(name) ? nullptr : dlsym(mpi, name);
    if (address != nullptr) writer.write(reference, reinterpret_cast<uintptr_t>(address));
  });
}

}  // namespace

void loadHooks(const char* family, const void* inMpi) {
  // The handle keeps the library from being unloaded.
  const std::string mpi = libraryOf(inMpi);
  void* handle = dlopen(mpi.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  const std::string path = probeFolder() + "/librankgauge_hooks_" + family + ".so";
  hooks = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (hooks != nullptr) return bindToMpi(path, handle);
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
