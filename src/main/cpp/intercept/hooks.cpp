// The probe's typed hooks, built once per MPI family.
#include "intercept/attach.h"
#include "intercept/counted.h"
#include "intercept/lifecycle_hooks.h"
#include "intercept/measured_rank.h"
#include "intercept/unseen_teams.h"
#include "sampling/mpi_stacks.h"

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
    const int code = counted<kFunction, true>(next, args...);
    noteCall(kFunctionNames[indexOf(kFunction)]);
    return code;
  }
};

void* const kHooks[] = {
#define RANKGAUGE_FUNCTION(name, ...) \
  reinterpret_cast<void*>(Hook<Function::name, decltype(PMPI_##name)>::call),
#include "mpi_functions.inc"
#undef RANKGAUGE_FUNCTION
};

__attribute__((constructor)) void onLoad() {
  // A program built for gprof has a __gmon_start__ of its own, so the probe's was not called.
  rankgauge_redirect_new_libraries();
  registerFunctions();
  countThreadsBeforeMpi();
}

}  // namespace

std::map<uint64_t, std::string> mpiFunctionsByAddress() {
  std::map<uint64_t, std::string> names;
  for (size_t i = 0; i < std::size(kHooks); ++i) {
    for (const void* function : {kHooks[i], nextFunctions[i]}) {
      if (function != nullptr) names[reinterpret_cast<uint64_t>(function)] = kFunctionNames[i];
    }
  }
  return names;
}

}  // namespace rankgauge

void* rankgauge_hook(const char* name, void* next) {
  if (void* hook = rankgauge::lifecycleHook(name, next)) return hook;
  const int index = rankgauge::indexOf(name);
  if (index < 0) return nullptr;
  rankgauge::nextFunctions[index] = next;
  return rankgauge::kHooks[index];
}
