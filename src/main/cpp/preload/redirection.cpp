#include "preload/redirection.h"

#include <cstddef>

#include "environment/probe_folder.h"
#include "intercept/attach.h"

namespace rankgauge {
namespace {

// The address alone does not tell: after dlclose, another library may be loaded there.
bool isOriginalLoaded(const Redirection& function) {
  bool loaded = false;
  forEachLoadedObject([&](const LoadedObject& object) {
    if (!object.contains(function.original)) return;
    const uintptr_t now = object.functionNamed(function.name);
    loaded = now == reinterpret_cast<uintptr_t>(function.entry) || now == function.original;
  });
  return loaded;
}

bool redefine(const LoadedObject& library, ObjectWriter& writer, const char* name, void* entry) {
  if (library.functionNamed(name) == 0) return true;
  return writer.write(reinterpret_cast<uintptr_t>(&library.definitionOf(name)->st_value),
                      reinterpret_cast<uintptr_t>(entry) - library.base());
}

void rebindReferencesTo(const LoadedObject& library) {
  forEachLoadedObject([&library](const LoadedObject& user) {
    if (user.base() == library.base()) return;
    ObjectWriter writer(user);
    user.forEachReference([&](uintptr_t reference, const char* name) {
      const uintptr_t now = library.contains(wordAt(reference)) ? library.functionNamed(name) : 0;
      if (now != 0 && !library.contains(now)) writer.write(reference, now);
    });
  });
}

unsigned long long loadsSoFar() {
  unsigned long long loads = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t /*size*/, void* count) {
        *static_cast<unsigned long long*>(count) = info->dlpi_adds;
        return 1;
      },
      &loads);
  return loads;
}

}  // namespace

bool canRedirect(const LoadedObject& library, const Redirection& function) {
  const uintptr_t address = library.functionNamed(function.name);
  return library.contains(address) &&
         (function.original == 0 || function.original == address || !isOriginalLoaded(function));
}

void redirect(const LoadedObject& library, Redirection* functions, size_t count) {
  bool allowed = true;
  {
    ObjectWriter writer(library);
    for (Redirection* function = functions; function < functions + count; ++function) {
      const uintptr_t address = library.functionNamed(function->name);
      if (!library.contains(address)) continue;
      function->original = address;
      allowed &= redefine(library, writer, function->name, function->entry);
      if (strncmp(function->name, "PMPI_", 5) == 0) {
        allowed &= redefine(library, writer, function->name + 1, function->entry);
      }
    }
  }
  rebindReferencesTo(library);
  if (!allowed) {
    explainUnmeasured(std::string("the system forbids the probe to change the symbols of ") +
                      library.path());
  }
}

}  // namespace rankgauge

__attribute__((constructor)) void rankgauge_redirect_new_libraries() {
  using namespace rankgauge;
  static unsigned long long loadsSeen;
  const unsigned long long loads = loadsSoFar();
  if (loads == loadsSeen) return;
  loadsSeen = loads;
  for (const auto redirectIn :
       {redirectC, redirectFiles, redirectFortran, redirectOpenMpiLauncher}) {
    forEachLoadedObject(redirectIn);
  }
}

// The start-up code that compilers link into every library calls this function if the process has
// one. That is after the loader has relocated all that it is loading, under its lock, and before
// any of their constructors. Wrapping dlopen instead would change whose search paths it uses.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" __attribute__((visibility("default"))) void __gmon_start__() {
  rankgauge_redirect_new_libraries();
}
