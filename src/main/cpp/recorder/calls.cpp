#include "recorder/calls.h"

#include "recorder/polling.h"

namespace rankgauge {
namespace {

__attribute__((noinline, cold)) CallRow* addRow(Thread& thread, CallKey key) {
  const Guard guard;
  // The table may move.
  std::fill_n(thread.recent, state->functionCount, RecentCall{});
  CallRow* row = thread.calls.insert(state->arena, key);
  if (row == nullptr) state->overflowed = true;
  return row;
}

// The kernel likes to take the CPU away in the readings' system calls, and that is no useful time.
Ticks endOfCall(Thread& thread) {
  const Ticks now = state->clock.now();
  if (now < thread.dueAt.get()) return now;
  takeReadings(thread, now);
  const Ticks later = state->clock.now();
  if (later - now < Meter::kLeastPreemption) return now;
  takeReadings(thread, later);
  return later;
}

}  // namespace

ThreadCounters* recorder::enterAnyCall(int function, CallKind kind) {
  if (!recorder::measuring) return nullptr;
  Thread* thread = currentThread();
  if (thread == nullptr || thread->pauses != 0 || thread->enteredAt.get() != 0) return nullptr;
  const int64_t untimedPolls = thread->untimed.granted - thread->untimed.left;
  const bool keptPace =
      thread->untimed.granted != 0 && endUntimedPolls(*thread, state->clock.now());
  if (kind == CallKind::kPoll) thread->quickPolls = keptPace ? kTimedPollsInRow : 0;
  if (thread->isQueryInPolling(kind)) {
    thread->beginCall(function, state->clock.now());
    return thread;
  }
  if (kind == CallKind::kPoll && thread->followsFailedPoll()) {
    const Ticks now = state->clock.now();
    if (wasIdleSincePoll(*thread, now, std::max<int64_t>(untimedPolls, 0))) {
      thread->continuePolling(function, now);
      return thread;
    }
  }
  const Ticks now = transitionTime(*thread);
  thread->beginCall(function, now);
  if (kind != CallKind::kQuery) endInterval(*thread, now, function);
  return thread;
}

bool recorder::leaveAnyCall(ThreadCounters* counters, uint64_t bytes, uint32_t commSize,
                            CallOutcome outcome) {
  auto& thread = static_cast<Thread&>(*counters);
  const bool takesReadings = outcome != CallOutcome::kQueryInPolling;
  const Ticks now = takesReadings ? endOfCall(thread) : state->clock.now();
  thread.slowCallAt = thread.enteredAt.get();
  thread.slowCallEnd = now;
  endCallAt(thread, now, bytes, commSize);
  thread.noteOutcome(outcome, now, now - thread.slowCallAt);
  if (!takesReadings || !isSampled(thread)) return false;
  state->samples->endCall(thread.slowCallAt, now, outcome);
  updateDueTimes(thread);
  return state->samples->lacksDescription() &&
         (outcome == CallOutcome::kDone || outcome == CallOutcome::kFailedPoll);
}

void endCallAt(Thread& thread, Ticks now, uint64_t bytes, uint32_t commSize) {
  const int64_t function = thread.function.get();
  const uint64_t place = placeOf(thread, commSize);
  const CallKey key(function, static_cast<uint32_t>(place), bytes, commSize);
  CallRow* row = &thread.calls.find(key);
  const Ticks ticks = thread.endCall(now);
  if (row->key.empty()) row = addRow(thread, key);
  if (row == nullptr) return;
  addCall(*row, ticks, bytes);
  if (state->clock.usesCounter()) {
    const uint64_t most = key.maxBytes();
    const uint64_t least = most == 0 ? 0 : most / 2 + 1;
    thread.recent[function] = {least, most + 1 - least, place, row};
  }
}

void recorder::readCalls(void (*visit)(void* context, const CallGroup* group), void* context) {
  if (!prepare()) return;
  const Guard guard;
  const auto report = [&](CallKey key, int64_t region, CallSums sums) {
    if (sums.count <= 0) return;
    const CallGroup group{state->functions[key.function()],
                          region,
                          key.maxBytes(),
                          key.commSize(),
                          sums.count,
                          state->clock.nanos(std::max<Ticks>(sums.ticks, 0)),
                          sums.bytes};
    visit(context, &group);
  };
  forEachCallRow([&](const CallRow& row) {
    const CallSums all = row.sums();
    const CallSums old = row.atLastReset;
    report(row.key, kGlobalRegion, old);
    report(row.key, row.key.region(),
           {all.count - old.count, all.ticks - old.ticks, all.bytes - old.bytes});
  });
}

}  // namespace rankgauge
