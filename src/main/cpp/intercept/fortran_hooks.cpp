// The probe's hooks for Fortran. They time the routine, and take its payload from the C call that
// it makes.
#include "intercept/attach.h"
#include "intercept/counted.h"
#include "sampling/mpi_stacks.h"

namespace rankgauge {
namespace {

void withoutPayload(int function, const FortranCall& call) {
  ThreadCounters* counters = enterCall(functionIds[function]);
  call.passOn();
  if (counters != nullptr) leaveCall(counters, 0, 0);
  noteCall(kFunctionNames[function]);
}

void withPayload(int function, const FortranCall& call) {
  ThreadCounters* counters = enterCall(functionIds[function]);
  if (counters == nullptr) return call.passOn();
  Payload payload;
  Payload*& wanted = wantedPayload;
  wanted = &payload;
  call.passOn();
  wanted = nullptr;
  leaveCall(counters, payload.bytes, payload.commSize);
  noteCall(kFunctionNames[function]);
}

}  // namespace
}  // namespace rankgauge

rankgauge::FortranHook rankgauge_fortran_hook(const char* name, int* function) {
  using namespace rankgauge;
  *function = indexOf(name);
  if (*function < 0) return nullptr;
  hasFortranCalls = true;
  return signatureOf(name).shape == Shape::kNone ? withoutPayload : withPayload;
}
