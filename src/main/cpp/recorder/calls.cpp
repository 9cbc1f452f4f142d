#include "recorder/calls.h"

#include <mutex>

namespace rankgauge {
namespace {

void add(CallRow& row, Ticks ticks, uint64_t bytes) {
  row.count.add(1);
  row.ticks.add(ticks);
  row.bytes.add(static_cast<int64_t>(bytes));
}

__attribute__((noinline, cold)) void addFirst(Thread& thread, CallKey key, Ticks ticks,
                                              uint64_t bytes) {
  const std::lock_guard guard(state->lock);
  if (CallRow* row = thread.calls.insert(state->arena, key)) {
    add(*row, ticks, bytes);
  } else {
    state->overflowed = true;
  }
}

}  // namespace

Thread* enterCall(int function) {
  if (function < 0 || state->switches.get() == 0) return nullptr;
  Thread* thread = currentThread();
  if (thread == nullptr || thread->busy != 0) return nullptr;
  thread->busy = 1;
  thread->function = function;
  thread->enteredAt.set(state->clock.now());
  return thread;
}

void leaveCall(Thread* thread, uint64_t bytes, uint32_t commSize) {
  const CallKey key(thread->function, thread->innermostRegion.get(), bytes, commSize);
  CallRow& row = thread->calls.find(key);
  const Ticks ticks = std::max<Ticks>(state->clock.now() - thread->enteredAt.get(), 0);
  thread->enteredAt.set(0);
  thread->mpiTicks.add(ticks);
  thread->mpiCalls.add(1);
  --thread->busy;
  if (row.key.empty()) {
    addFirst(*thread, key, ticks, bytes);
  } else {
    add(row, ticks, bytes);
  }
}

void readCalls(void (*visit)(void* context, const CallGroup* group), void* context) {
  if (!prepare()) return;
  const std::lock_guard guard(state->lock);
  const auto report = [&](CallKey key, int64_t region, CallSums sums) {
    if (sums.count <= 0) return;
    const CallGroup group{
        state->functions[key.function()], region,    key.maxBytes(), key.commSize(), sums.count,
        state->clock.nanos(sums.ticks),   sums.bytes};
    visit(context, &group);
  };
  forEachCallRow([&](const CallRow& row) {
    const CallSums all = row.sums();
    const CallSums old = row.disowned;
    report(row.key, kGlobalRegion, old);
    report(row.key, row.key.region(),
           {all.count - old.count, all.ticks - old.ticks, all.bytes - old.bytes});
  });
}

}  // namespace rankgauge
