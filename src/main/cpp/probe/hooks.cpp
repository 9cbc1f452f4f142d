// The probe's typed hooks, built once per MPI family.
#include "probe/attach.h"
#include "probe/counted.h"
#include "probe/job.h"
#include "probe/stacks.h"
#include "probe/unseen_teams.h"

namespace rankgauge {
namespace {

void* nextFunctions[std::size(kFunctionNames)];

template <Function kFunction, class Signature>
struct Hook;

template <Function kFunction, class... Args>
struct Hook<kFunction, int(Args...)> {
  // Flattened, so that the arguments stay in registers.
  __attribute__((flatten)) static int call(Args... args) {
    auto* next = reinterpret_cast<int (*)(Args...)>(nextFunctions[indexOf(kFunction)]);
    if constexpr (kFunction == Function::Init || kFunction == Function::Init_thread) {
      const int code = next(args...);
      if (code == MPI_SUCCESS) beginJob();
      return code;
    } else if constexpr (kFunction == Function::Finalize) {
      endJob();
      return next();
    } else {
      const int code = counted<kFunction>(next, args...);
      noteCall(indexOf(kFunction));
      return code;
    }
  }
};

void* const kHooks[] = {
#define RANKGAUGE_FUNCTION(name, ...) \
  reinterpret_cast<void*>(Hook<Function::name, decltype(PMPI_##name)>::call),
#include "mpi_functions.inc"
#undef RANKGAUGE_FUNCTION
};

__attribute__((constructor)) void onLoad() {
  registerFunctions();
  countThreadsBeforeMpi();
}

}  // namespace
}  // namespace rankgauge

void* rankgauge_hook(const char* name, void* next) {
  const int index = rankgauge::indexOf(name);
  if (index < 0) return nullptr;
  rankgauge::nextFunctions[index] = next;
  return rankgauge::kHooks[index];
}
