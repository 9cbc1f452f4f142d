// Counts MPI calls. See interface.h for the contracts.
#pragma once

#include "recorder/state.h"

namespace rankgauge {

void endCallAt(Thread& thread, Ticks now, uint64_t bytes, uint32_t commSize);

// Needs the lock.
template <class Action>
void forEachCallRow(Action action) {
  for (const Thread* thread = state->threads; thread != nullptr; thread = thread->next) {
    thread->calls.forEach(action);
  }
}

}  // namespace rankgauge
