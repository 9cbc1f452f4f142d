#include "recorder/state.h"

#include <pthread.h>

#include <mutex>

#include "recorder/names.h"

namespace rankgauge {

State* state;
__thread Thread* ownThread __attribute__((tls_model("initial-exec")));

namespace {

pthread_key_t exitKey;

void retireThread(void* thread) {
  const std::lock_guard guard(state->lock);
  static_cast<Thread*>(thread)->exited = true;
  ownThread = nullptr;
}

void createState() {
  Arena arena{};
  if (!arena.map() || pthread_key_create(&exitKey, retireThread) != 0) return;
  auto* created = arena.allocate<State>();
  created->arena = arena;
  created->clock.start();
  findOrAddRegion(*created, "Global");
  state = created;
}

// A new thread takes over the counters of one that has exited, so that memory follows the number of
// threads alive at once.
Thread* spareThread() {
  for (Thread* thread = state->threads; thread != nullptr; thread = thread->next) {
    const bool ownsGlobal = state->global.thread == thread;
    if (thread->exited && thread->visits.first == nullptr && thread->busy == 0 && !ownsGlobal) {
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
  const std::lock_guard guard(state->lock);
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
  ownThread = thread;
  return thread;
}

}  // namespace rankgauge
