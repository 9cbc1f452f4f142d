// The probe's hooks for Fortran. They time the routine, and take its payload and its peers from the
// C call that it makes.
#include "intercept/attach.h"
#include "intercept/counted.h"
#include "sampling/mpi_stacks.h"

namespace rankgauge {
namespace {

template <bool kTracks, CallKind kKind>
void timeRoutine(int function, const FortranCall& call) {
  if (kKind != CallKind::kQuery) publishCaller(call.caller);
  ThreadCounters* counters = enterCall(functionIds[function], kKind);
  if (counters == nullptr) return call.passOn();
  InnerCall inner;
  if (kTracks) wantedCall = &inner;
  call.passOn();
  if (kTracks) wantedCall = nullptr;
  if (kKind == CallKind::kQuery) inner.outcome = counters->outcomeOfQuery();
  if (leaveCall(counters, processorCounter(), inner.payload.bytes, inner.payload.commSize,
                inner.outcome))
    inner.awaited.describe(call.caller);
  noteCall(kFunctionNames[function]);
}

}  // namespace
}  // namespace rankgauge

rankgauge::FortranHook rankgauge_fortran_hook(const char* name, int* function) {
  using namespace rankgauge;
  *function = indexOf(name);
  if (*function < 0) return nullptr;
  hasFortranCalls = true;
  const Role role = roleOf(name);
  if (role.polls()) return timeRoutine<true, CallKind::kPoll>;
  if (isTracked(signatureOf(name), role))
    return role.isQuery ? timeRoutine<true, CallKind::kQuery>
                        : timeRoutine<true, CallKind::kOrdinary>;
  return role.isQuery ? timeRoutine<false, CallKind::kQuery>
                      : timeRoutine<false, CallKind::kOrdinary>;
}
