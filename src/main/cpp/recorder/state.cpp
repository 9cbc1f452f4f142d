#include "recorder/state.h"

#include <pthread.h>

#include "recorder/names.h"

std::atomic<bool> rankgauge_measuring;
__thread rankgauge::Lane* rankgauge_lane __attribute__((tls_model("initial-exec")));

namespace rankgauge {

State* state;

namespace {

pthread_key_t exitKey;

void retireThread(void* thread) {
  const Guard guard;
  static_cast<Thread*>(thread)->exited = true;
  rankgauge_lane = nullptr;
}

void createState() {
  Arena arena{};
  if (!arena.map() || pthread_key_create(&exitKey, retireThread) != 0) return;
  auto* created = arena.allocate<State>();
  created->arena = arena;
  created->clock.start();
  created->functions[created->functionCount++] = "MPI_other";
  findOrAddRegion(*created, "Global");
  state = created;
}

// A new thread takes over the counters of one that has exited, so that memory follows the number of
// threads alive at once.
Thread* spareThread() {
  for (Thread* thread = state->threads; thread != nullptr; thread = thread->next) {
    const bool ownsGlobal = state->global.thread == thread;
    if (thread->exited && thread->visits.first == nullptr && thread->enteredAt.get() == 0 &&
        !ownsGlobal) {
      thread->exited = false;
      return thread;
    }
  }
  return nullptr;
}

}  // namespace

bool prepare() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, createState);
  return state != nullptr;
}

Thread* adoptThread() {
  if (!prepare()) return nullptr;
  const Guard guard;
  Thread* thread = spareThread();
  if (thread == nullptr) {
    thread = state->arena.allocate<Thread>();
    if (thread == nullptr || !thread->calls.create(state->arena)) {
      state->overflowed = true;
      return nullptr;
    }
    thread->next = state->threads;
    state->threads = thread;
  }
  pthread_setspecific(exitKey, thread);
  updateDetour(*thread);
  rankgauge_lane = thread;
  return thread;
}

}  // namespace rankgauge
