#include <dlfcn.h>
#include <sys/statvfs.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <string>

#include "abi/family_name.h"
#include "base/cuda_driver.h"
#include "environment/probe_folder.h"
#include "jni/boot.h"

namespace rankgauge::boot {
namespace {

constexpr int kJvmSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPIPE, SIGXFSZ, SIGUSR2, SIGTRAP};
struct sigaction jvmHandlers[std::size(kJvmSignals)];

char lastOpenError[1024];

void* open(const char* library, int scope) {
  void* handle = dlopen(library, RTLD_LAZY | scope);
  if (handle == nullptr) snprintf(lastOpenError, sizeof lastOpenError, "%s", dlerror());
  return handle;
}

}  // namespace

const char* openMpi(const char* library) noexcept {
  // Opened privately first, so that a library that is refused leaves no symbols behind.
  void* handle = open(library, RTLD_LOCAL);
  if (handle == nullptr) return nullptr;
  const char* family =
      familyOf([handle](const char* name) { return dlsym(handle, name) != nullptr; });
  if (family == nullptr) {
    snprintf(lastOpenError, sizeof lastOpenError, "%s is neither Open MPI nor MPICH", library);
    dlclose(handle);
    return nullptr;
  }
  // Open MPI's components, and our binding, look for its symbols in the global scope.
  dlopen(library, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
  return family;
}

const char* adoptMpi() noexcept {
  for (const std::string& name : loadedLibraries()) {
    void* handle = dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) continue;
    // It may be in a library that this one needs.
    Dl_info mpi{};
    const bool found = dladdr(dlsym(handle, "PMPI_Get_version"), &mpi) != 0;
    const char* family = found ? openMpi(mpi.dli_fname) : nullptr;
    dlclose(handle);
    if (family != nullptr) return family;
  }
  return nullptr;
}

bool openLibrary(const char* library) noexcept { return open(library, RTLD_GLOBAL) != nullptr; }

bool hasSymbol(const char* name) noexcept { return dlsym(RTLD_DEFAULT, name) != nullptr; }

const char* openError() noexcept { return lastOpenError; }

// MPIX_Query_cuda_support would do, but in Open MPI 5 it knows only once MPI has started.
bool hasCudaIpc() noexcept {
  const void* builtWithCuda = dlsym(RTLD_DEFAULT, "opal_built_with_cuda_support");
  return builtWithCuda != nullptr && *static_cast<const bool*>(builtWithCuda) &&
         cuda_driver::load();
}

void saveSignalHandlers() noexcept {
  for (size_t i = 0; i < std::size(kJvmSignals); ++i) {
    sigaction(kJvmSignals[i], nullptr, &jvmHandlers[i]);
  }
}

void restoreSignalHandlers() noexcept {
  for (size_t i = 0; i < std::size(kJvmSignals); ++i) {
    struct sigaction current {};
    sigaction(kJvmSignals[i], nullptr, &current);
    if (current.sa_handler != jvmHandlers[i].sa_handler) {
      sigaction(kJvmSignals[i], &jvmHandlers[i], nullptr);
    }
  }
}

void setEnvironment(const char* name, const char* value, bool replace) noexcept {
  setenv(name, value, replace ? 1 : 0);
}

const char* errorText(int error) noexcept { return strerror(error); }

bool allowsPrograms(const char* folder) noexcept {
  struct statvfs mount {};
  return statvfs(folder, &mount) == 0 && (mount.f_flag & ST_NOEXEC) == 0;
}

}  // namespace rankgauge::boot
