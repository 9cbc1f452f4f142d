// The probe's hooks for Fortran. They time the routine, and take its payload from the C call that
// it makes.
#include "probe/attach.h"
#include "probe/counted.h"
#include "probe/stacks.h"

namespace rankgauge {
namespace {

void withoutPayload(int function, const FortranCall& call) {
  Lane* lane = enterCall(functionIds[function]);
  call.passOn();
  if (lane != nullptr) leaveCall(lane, 0, 0);
  noteCall(function);
}

void withPayload(int function, const FortranCall& call) {
  Lane* lane = enterCall(functionIds[function]);
  if (lane == nullptr) return call.passOn();
  Payload payload;
  Payload*& wanted = wantedPayload;
  wanted = &payload;
  call.passOn();
  wanted = nullptr;
  leaveCall(lane, payload.bytes, payload.commSize);
  noteCall(function);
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
