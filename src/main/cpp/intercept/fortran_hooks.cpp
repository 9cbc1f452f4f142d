// The probe's hooks for Fortran. They time the routine, and take its payload and its peers from the
// C call that it makes.
#include "intercept/attach.h"
#include "intercept/counted.h"
#include "sampling/mpi_stacks.h"

namespace rankgauge {
namespace {

template <bool kTracks, bool kPolls>
void timeRoutine(int function, const FortranCall& call) {
  ThreadCounters* counters = enterCall(functionIds[function], kPolls);
  if (counters == nullptr) return call.passOn();
  InnerCall inner;
  if (kTracks) wantedCall = &inner;
  call.passOn();
  if (kTracks) wantedCall = nullptr;
  if (leaveCall(counters, inner.payload.bytes, inner.payload.commSize, inner.isFailedPoll))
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
  if (role.polls()) return timeRoutine<true, true>;
  return isTracked(signatureOf(name), role) ? timeRoutine<true, false> : timeRoutine<false, false>;
}
