// The probe's entries for MPI's C functions. The first call of any loads the hooks of the library's
// family and points every entry at its hook; from then on an entry is one jump.
#include <pthread.h>

#include <algorithm>

#include "abi/family_name.h"
#include "environment/probe_folder.h"
#include "intercept/attach.h"
#include "preload/hooks_library.h"
#include "preload/redirection.h"

namespace rankgauge {
namespace {

void attachOnce();

#define RANKGAUGE_FUNCTION(name, parameters, arguments) \
  int first##name parameters;                           \
  int(*target##name) parameters = first##name;          \
  int first##name parameters {                          \
    attachOnce();                                       \
    return target##name arguments;                      \
  }                                                     \
  int enter##name parameters { return target##name arguments; }
#include "mpi_functions.inc"
#undef RANKGAUGE_FUNCTION

Redirection functions[] = {
#define RANKGAUGE_FUNCTION(name, ...) {"PMPI_" #name, RANKGAUGE_ENTRY(enter##name), 0},
#include "mpi_functions.inc"
#undef RANKGAUGE_FUNCTION
};

void* const kTargets[] = {
#define RANKGAUGE_FUNCTION(name, ...) &target##name,
#include "mpi_functions.inc"
#undef RANKGAUGE_FUNCTION
};

const char* family;
bool attached;

// The build has sorted them.
Redirection* functionNamed(const char* name) {
  auto* found = std::partition_point(std::begin(functions), std::end(functions),
                                     [name](auto& known) { return strcmp(known.name, name) < 0; });
  return found != std::end(functions) && strcmp(found->name, name) == 0 ? found : nullptr;
}

void attach() {
  attached = true;
  loadHooks(family, functionNamed("PMPI_Init")->originalAs<void>());
  const auto hookFor = reinterpret_cast<decltype(&rankgauge_hook)>(symbolOfHooks("rankgauge_hook"));
  for (size_t i = 0; i < std::size(functions); ++i) {
    void* original = functions[i].originalAs<void>();
    void* hook = hookFor == nullptr ? nullptr : hookFor(functions[i].name + 1, original);
    __atomic_store_n(static_cast<void**>(kTargets[i]), hook != nullptr ? hook : original,
                     __ATOMIC_RELEASE);
  }
}

void attachOnce() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, attach);
}

// For a library that cannot be measured, only the initialization calls are intercepted, to say why.
template <size_t kIndex>
int startUnknown(Word a1, Word a2, Word a3, Word a4);

Redirection unknownStarts[] = {{"PMPI_Init", RANKGAUGE_ENTRY(startUnknown<0>), 0},
                               {"PMPI_Init_thread", RANKGAUGE_ENTRY(startUnknown<1>), 0},
                               {"PMPI_Session_init", RANKGAUGE_ENTRY(startUnknown<2>), 0}};
const char* whyUnknown;

template <size_t kIndex>
int startUnknown(Word a1, Word a2, Word a3, Word a4) {
  auto* start = unknownStarts[kIndex].template originalAs<int(Word, Word, Word, Word)>();
  const int code = start(a1, a2, a3, a4);
  // It may be a layer that translates for a library that is measured.
  if (!attached) explainUnmeasured(libraryOf(reinterpret_cast<void*>(start)) + whyUnknown);
  return code;
}

// Rankgauge's own libraries call PMPI for internal work, which must not be counted.
void bindToOriginals(const LoadedObject& library) {
  ObjectWriter writer(library);
  library.forEachReference([&writer](uintptr_t reference, const char* name) {
    const Redirection* function = strncmp(name, "PMPI_", 5) == 0 ? functionNamed(name) : nullptr;
    if (function != nullptr && function->original != 0) writer.write(reference, function->original);
  });
}

}  // namespace

void redirectC(const LoadedObject& object) {
  const char* slash = strrchr(object.path(), '/');
  if (slash != nullptr && strncmp(slash, "/librankgauge_", 14) == 0) return bindToOriginals(object);
  if (!object.defines("PMPI_Init")) return;
  const char* own = familyOf([&object](const char* name) { return object.defines(name); });
  if (own != nullptr && !attached && canRedirect(object, *functionNamed("PMPI_Init"))) {
    family = own;
    for (Redirection& function : functions) function.original = 0;
    redirect(object, functions, std::size(functions));
  } else if (canRedirect(object, unknownStarts[0])) {
    whyUnknown = own != nullptr ? " is the second MPI library of its process"
                 : object.defines("PMPI_Abi_get_version")
                     ? " has MPI's standard ABI, for which there is no probe. Link the program "
                       "with the same MPI's libmpi"
                     : " has the binary interface of neither Open MPI nor MPICH";
    redirect(object, unknownStarts, std::size(unknownStarts));
  }
}

}  // namespace rankgauge
