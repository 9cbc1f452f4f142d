#include <link.h>
#include <sys/statvfs.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>

#include "boot/boot.h"
#include "boot/mpi_family.h"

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
  const char* family = familyOf(handle);
  if (family == nullptr) {
    snprintf(lastOpenError, sizeof lastOpenError, "%s is neither Open MPI nor MPICH", library);
    dlclose(handle);
    return nullptr;
  }
  // Open MPI's components, and our binding, look for its symbols in the global scope.
  dlopen(library, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
  return family;
}

const char* adoptMpi(const char* soname) noexcept {
  return dlopen(soname, RTLD_LAZY | RTLD_NOLOAD) == nullptr ? nullptr : openMpi(soname);
}

bool openLibrary(const char* library) noexcept { return open(library, RTLD_GLOBAL) != nullptr; }

const char* locateLibrary(const char* library) noexcept {
  link_map* loaded = nullptr;
  void* handle = open(library, RTLD_LOCAL);
  return handle != nullptr && dlinfo(handle, RTLD_DI_LINKMAP, &loaded) == 0 ? loaded->l_name
                                                                            : nullptr;
}

bool hasSymbol(const char* name) noexcept { return dlsym(RTLD_DEFAULT, name) != nullptr; }

const char* openError() noexcept { return lastOpenError; }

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
