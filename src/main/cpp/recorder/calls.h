// Counts MPI calls. See RecorderInterface for the contracts.
#pragma once

#include "recorder/state.h"

namespace rankgauge {

Lane* enterAnyCall(int function);
void leaveAnyCall(Lane* lane, uint64_t bytes, uint32_t commSize);
void endCallAt(Thread& thread, Ticks now, uint64_t bytes, uint32_t commSize);
void readCalls(void (*visit)(void* context, const CallGroup* group), void* context);

// Needs the lock.
template <class Action>
void forEachCallRow(Action action) {
  for (const Thread* thread = state->threads; thread != nullptr; thread = thread->next) {
    thread->calls.forEach(action);
  }
}

}  // namespace rankgauge
