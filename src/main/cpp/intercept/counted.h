// Makes an MPI call and records it. The probe and the Java binding both call MPI through this; when
// a call passes through both, the recorder counts the outer one.
#pragma once

#include <atomic>
#include <iterator>
#include <utility>

#include "intercept/published_call.h"
#include "intercept/tracked_call.h"

namespace rankgauge {

inline void registerFunctions() {
  for (size_t i = 0; i < std::size(kFunctionNames); ++i) {
    functionIds[i] = recorder::functionId(kFunctionNames[i]);
  }
}

constexpr bool isTracked(Signature signature, Role role) {
  return signature.shape != Shape::kNone || role.awaits != Awaits::kNothing || role.makesRequest ||
         role.frees || role.accessesFile;
}

template <class T>
struct Exactly {
  using Type = T;
};

// What a Fortran call learns from the C call that it makes.
struct InnerCall {
  Payload payload;
  CallOutcome outcome = CallOutcome::kDone;
  Awaited awaited;
};

// Where the current Fortran call wants that. The flag spares other programs the thread-local
// look-up.
inline thread_local InnerCall* wantedCall;
inline std::atomic<bool> hasFortranCalls;

// A persistent request is tracked even while nothing counts, since it may be started later.
template <Function kFunction, bool kPublishes, class... Args>
__attribute__((noinline, flatten)) int uncounted(int (*call)(Args...),
                                                 typename Exactly<Args>::Type... args) {
  InnerCall* wanted = isTracked(kSignatureOf<kFunction>, kRoleOf<kFunction>) &&
                              hasFortranCalls.load(std::memory_order_relaxed)
                          ? std::exchange(wantedCall, nullptr)
                          : nullptr;
  CallScratch<kFunction> scratch;
  CallArguments<kFunction, Args...> arguments{scratch, {args...}};
  TrackedCall<kFunction, Args...> tracked(arguments);
  const bool tracks = wanted != nullptr || kSignatureOf<kFunction>.persistent;
  if (tracks) tracked.prepare();
  PublishedCall<kFunction, Args...> published(arguments, kPublishes ? publishingThread() : nullptr);
  const int code = std::apply(call, arguments.all);
  published.end(code);
  if (!tracks || code != MPI_SUCCESS) return code;
  const Payload payload = tracked.track(recorder::ownCounters);
  if (wanted != nullptr) {
    wanted->payload = payload;
    wanted->outcome = tracked.outcome(*recorder::ownCounters);
    tracked.findAwaited(*recorder::ownCounters, payload, wanted->awaited);
  }
  return code;
}

// Not noexcept: a program's own error handler may throw through MPI. It is always inlined, so that
// the return address is the hook's. Only the probe publishes calls, since it sees the binding's
// too.
template <Function kFunction, bool kOfProbe = false, class... Args>
__attribute__((always_inline)) inline int counted(int (*call)(Args...),
                                                  typename Exactly<Args>::Type... args) {
  constexpr Role kRole = kRoleOf<kFunction>;
  constexpr bool kPublishes = kOfProbe && kIsPublished<kFunction>;
  constexpr bool kTestsRequests = kRole.polls() && kRole.completes();
  const int id = functionIds[indexOf(kFunction)];
  ThreadCounters* counters = recorder::ownCounters;
  const bool isUntimed = kTestsRequests && counters != nullptr && counters->beginUntimedPoll(id);
  if (!isUntimed) counters = enterCall(id, kRole.kind());
  if (__builtin_expect(counters == nullptr, false)) {
    if (kPublishes) publishCaller(__builtin_return_address(0));
    if constexpr (kPublishes || isTracked(kSignatureOf<kFunction>, kRole)) {
      return uncounted<kFunction, kPublishes>(call, args...);
    } else {
      return call(args...);
    }
  }
  CallScratch<kFunction> scratch;
  CallArguments<kFunction, Args...> arguments{scratch, {args...}};
  TrackedCall<kFunction, Args...> tracked(arguments);
  tracked.prepare();
  if (kPublishes) counters->pending.caller = __builtin_return_address(0);
  // After the clock was read, which would wait for it. Here it overlaps with MPI's own work.
  PublishedCall<kFunction, Args...> published(
      arguments, kPublishes && recorder::matchTable != nullptr ? counters : nullptr);
  const int code = std::apply(call, arguments.all);
  if (isUntimed) {
    if (__builtin_expect(code == MPI_SUCCESS && arguments.isFailedPoll(), true)) {
      published.end(code);
      counters->endUntimedPoll();
      return code;
    }
    recorder::timeUntimedPoll(counters);
  }
  const Ticks now = processorCounter();
  published.end(code);
  const bool succeeded = __builtin_expect(code == MPI_SUCCESS, true);
  const Payload payload = succeeded ? tracked.track(counters) : Payload{};
  const CallOutcome outcome =
      succeeded || kRole.isQuery ? tracked.outcome(*counters) : CallOutcome::kDone;
  if (__builtin_expect(leaveCall(counters, now, payload.bytes, payload.commSize, outcome), false)) {
    Awaited awaited;
    if (succeeded) tracked.findAwaited(*counters, payload, awaited);
    awaited.describe(__builtin_return_address(0));
  }
  if constexpr (kTestsRequests) {
    if (counters->quickPolls >= kTimedPollsInRow && outcome == CallOutcome::kFailedPoll) {
      counters->quickPolls = 0;
      if (areSmallMessages(arguments.completion())) recorder::allowUntimedPolls(counters);
    }
  }
  return code;
}

}  // namespace rankgauge
