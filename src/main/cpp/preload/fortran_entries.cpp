// The probe's entries for Fortran. A Fortran routine may make several C calls, or none, so it is
// the Fortran call that counts. One whose name is not listed here counts as the C calls that it
// makes.
#include <atomic>
#include <iterator>

#include "intercept/attach.h"
#include "preload/hooks_library.h"
#include "preload/redirection.h"

namespace rankgauge {
namespace {

enum Routine {
#define RANKGAUGE_FORTRAN(symbol, ...) symbol,
#include "mpi_fortran.inc"
#undef RANKGAUGE_FORTRAN
  kRoutineCount
};

struct Target {
  std::atomic<FortranHook> hook;
  std::atomic<int> function;
};

Target targets[kRoutineCount];
extern Redirection routines[kRoutineCount];

void passOn(int /*function*/, const FortranCall& call) { call.passOn(); }

// The hooks come with the first C call, which is usually within MPI_Init.
__attribute__((cold)) FortranHook resolve(Target& target, const char* name) {
  const auto hookFor =
      reinterpret_cast<decltype(&rankgauge_fortran_hook)>(symbolOfHooks("rankgauge_fortran_hook"));
  if (hookFor == nullptr) return passOn;
  int function = 0;
  const FortranHook hook = hookFor(name, &function);
  target.function = function;
  return target.hook = hook != nullptr ? hook : passOn;
}

__attribute__((noinline)) void enter(Routine routine, const char* name, FortranCall& call) {
  Target& target = targets[routine];
  FortranHook hook = target.hook;
  if (hook == nullptr) hook = resolve(target, name);
  call.next = routines[routine].originalAs<void>();
  hook(target.function, call);
}

#define RANKGAUGE_WORDS(...) __VA_ARGS__
#define RANKGAUGE_FORTRAN(symbol, name, parameters, arguments)                           \
  void enter_##symbol parameters {                                                       \
    FortranCall call{nullptr, __builtin_return_address(0), {RANKGAUGE_WORDS arguments}}; \
    enter(symbol, "MPI_" #name, call);                                                   \
  }
#include "mpi_fortran.inc"
#undef RANKGAUGE_FORTRAN

Redirection routines[kRoutineCount] = {
#define RANKGAUGE_FORTRAN(symbol, ...) {#symbol, RANKGAUGE_ENTRY(enter_##symbol), 0},
#include "mpi_fortran.inc"
#undef RANKGAUGE_FORTRAN
};

}  // namespace

void redirectFortran(const LoadedObject& object) {
  // Another tool's wrappers have the same names as MPI's routines, but no profiling names.
  if (!object.defines("pmpi_barrier_") && !object.defines("pmpi_barrier_f08_")) return;
  bool any = false;
  for (const Routine barrier : {mpi_barrier_, mpi_barrier_f08_}) {
    if (!object.defines(routines[barrier].name)) continue;
    if (!canRedirect(object, routines[barrier])) return;
    any = true;
  }
  if (any) redirect(object, routines, std::size(routines));
}

}  // namespace rankgauge
