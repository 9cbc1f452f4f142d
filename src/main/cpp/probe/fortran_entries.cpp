// The probe's entries for Fortran. Open MPI's Fortran layer calls PMPI, past the C entries. MPICH's
// does so for some routines, and for others makes several C calls. So the Fortran call is what
// counts, and whatever it calls is part of it.
#include <atomic>

#include "probe/attach.h"
#include "probe/lookup.h"

namespace rankgauge {
namespace {

struct Target {
  std::atomic<void*> next;
  std::atomic<FortranHook> hook;
  std::atomic<int> function;
};

__attribute__((cold)) void resolve(Target& target, const char* symbol, const char* name) {
  void* next = otherDefinitionOf(symbol);
  if (next == nullptr) missingFunction();
  const auto hookFor =
      reinterpret_cast<decltype(&rankgauge_fortran_hook)>(symbolOfHooks("rankgauge_fortran_hook"));
  int function = 0;
  target.hook = hookFor == nullptr ? nullptr : hookFor(name, &function);
  target.function = function;
  target.next = next;
}

__attribute__((noinline)) void enter(Target& target, const char* symbol, const char* name,
                                     FortranCall& call) {
  if (target.next == nullptr) resolve(target, symbol, name);
  call.next = target.next;
  if (const FortranHook hook = target.hook) {
    hook(target.function, call);
  } else {
    call.passOn();
  }
}

}  // namespace
}  // namespace rankgauge

#define RANKGAUGE_WORDS(...) __VA_ARGS__
#define RANKGAUGE_FORTRAN(symbol, name, describesBuffers, parameters, arguments)         \
  extern "C" __attribute__((visibility("default"))) void symbol parameters {             \
    static rankgauge::Target target;                                                     \
    rankgauge::FortranCall call{nullptr, describesBuffers, {RANKGAUGE_WORDS arguments}}; \
    rankgauge::enter(target, #symbol, "MPI_" #name, call);                               \
  }
#include "mpi_fortran.inc"
