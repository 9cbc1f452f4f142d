#include "recorder/state.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <new>

#include "recorder/names.h"
#include "recorder/rank_record.h"

namespace rankgauge {

std::atomic<bool> recorder::measuring;
__thread ThreadCounters* recorder::ownCounters __attribute__((tls_model("initial-exec")));

State* state;

namespace {

pthread_key_t exitKey;

void retireThread(void* own) {
  const Guard guard;
  auto& thread = *static_cast<Thread*>(own);
  thread.waiting.stop(state->clock.now());
  thread.meter.close();
  thread.meterDueAt = 0;
  thread.forgetPolling();
  thread.mpiTicksInStacks = thread.mpiTicks.get();
  thread.dueAt.set(0);
  thread.callDueAt.set(0);
  thread.depth = 0;
  thread.gpu = {};
  thread.slot = nullptr;
  thread.widths = {};
  thread.identity = {};
  recorder::ownCounters = nullptr;
}

// The child of a fork is no rank. It keeps the regions' names and ids, and measures nothing.
void leaveParent() {
  state->arena.makePrivate();
  new (&state->lock) Lock{};
  recorder::measuring = false;
  recorder::matchTable = nullptr;
  state->switches.set(0);
  state->global.timed = false;
  state->spareVisits = nullptr;
  for (int id = 0; id < state->regionCount && state->regions[id] != nullptr; ++id) {
    state->regions[id]->visits = {};
  }
  // The parent's threads went on while the copy was made, so their lists may be torn.
  state->threads = nullptr;
  recorder::ownCounters = nullptr;
  pthread_setspecific(exitKey, nullptr);
}

void createState() {
  // In the watcher, `state` already points to a copy of a rank's.
  if (state != nullptr) return;
  Arena arena{};
  const bool inJob = getenv("RANKGAUGE_OUTPUT") != nullptr;
  if (!arena.map(inJob) || pthread_key_create(&exitKey, retireThread) != 0) return;
  auto* created = arena.allocate<State>();
  created->arena = arena;
  created->clock.start();
  // The watcher can read only what lies in the arena.
  constexpr char kOther[] = "MPI_other";
  created->functions[created->functionCount++] = static_cast<char*>(
      memcpy(created->arena.allocate<char>(sizeof kOther), kOther, sizeof kOther));
  findOrAddRegion(*created, "Global");
  state = created;
  measureProcess();
  pthread_atfork(nullptr, nullptr, leaveParent);
}

// A new thread takes over the counters of one that has exited, so that memory follows the number of
// threads alive at once.
Thread* reusableThread() {
  for (Thread* thread = state->threads; thread != nullptr; thread = thread->next) {
    const bool ownsGlobal = state->global.thread == thread;
    if (thread->identity.id == 0 && thread->visits.first == nullptr &&
        thread->enteredAt.get() == 0 && !ownsGlobal)
      return thread;
  }
  return nullptr;
}

}  // namespace

bool prepare() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, createState);
  return state != nullptr;
}

Thread* registerThread() {
  if (!prepare()) return nullptr;
  const Guard guard;
  Thread* thread = reusableThread();
  if (thread == nullptr) {
    thread = state->arena.allocate<Thread>();
    if (thread == nullptr || !thread->calls.create(state->arena)) {
      state->overflowed = true;
      return nullptr;
    }
    thread->next = state->threads;
    state->threads = thread;
  }
  thread->identity = {syscall(SYS_gettid), __builtin_frame_address(0)};
  pthread_setspecific(exitKey, thread);
  updateSlowPath(*thread);
  recorder::ownCounters = thread;
  return thread;
}

ThreadCounters* recorder::countersOfNewThread() { return registerThread(); }

int64_t recorder::stepsOfAllThreads() {
  int64_t steps = 0;
  for (const Thread* thread = state->threads; thread != nullptr; thread = thread->next)
    steps += thread->pending.progress();
  return steps;
}

void* recorder::allocateInArena(size_t bytes) {
  const Guard guard;
  return state->arena.allocate<char>(bytes);
}

}  // namespace rankgauge
