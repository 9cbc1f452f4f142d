// Makes an MPI call and records it. The probe and the Java binding both call MPI through this; when
// a call passes through both, the recorder counts the outer one.
#pragma once

#include <atomic>
#include <iterator>
#include <utility>

#include "base/text.h"
#include "intercept/functions.h"
#include "intercept/payload.h"
#include "recorder/interface.h"

namespace rankgauge {

// The recorder's id of each Function, valid after registerFunctions().
inline int functionIds[std::size(kFunctionNames)];

inline void registerFunctions() {
  for (size_t i = 0; i < std::size(kFunctionNames); ++i) {
    functionIds[i] = recorder::functionId(kFunctionNames[i]);
  }
}

constexpr bool hasRoot(std::string_view name, Shape shape) {
  const bool reducesToOne =
      shape == Shape::kReduce && contains(name, "educe") && !contains(name, "llreduce");
  return reducesToOne || shape == Shape::kBroadcast || shape == Shape::kGather ||
         shape == Shape::kGatherV || shape == Shape::kScatter || shape == Shape::kScatterV;
}

template <Function kFunction>
inline constexpr Signature kSignatureOf = signatureOf(kFunctionNames[indexOf(kFunction)]);

template <Function kFunction, class Args>
inline Payload payloadOf(const Args& args) {
  constexpr Signature kSignature = kSignatureOf<kFunction>;
  constexpr Shape kShape = kSignature.shape;
  Payload payload;
  if constexpr (kShape >= Shape::kBarrier) {
    constexpr bool kRooted = hasRoot(kFunctionNames[indexOf(kFunction)], kShape);
    payload = collectivePayload<kShape, kRooted, kSignature.neighbors>(args);
  } else {
    payload = pointPayload<kShape>(args);
  }
  if constexpr (kSignature.persistent) {
    const MPI_Request request = *std::get<std::tuple_size_v<Args> - 1>(args);
    const bool hasPeer = payload.commSize != kProcNull;
    persistentSizes.remember(toLong(request), hasPeer ? payload.bytes : PersistentSizes::kNoPeer);
    payload.bytes = 0;
  }
  return payload;
}

template <class T>
struct Exactly {
  using Type = T;
};

template <Function kFunction, class... Args>
__attribute__((always_inline)) inline int callForPayload(Payload& payload, int (*call)(Args...),
                                                         typename Exactly<Args>::Type... args) {
  std::tuple<Args...> all(args...);
  [[maybe_unused]] MPI_Status ownStatus;
  if constexpr (kSignatureOf<kFunction>.shape == Shape::kReceive) {
    MPI_Status*& status = std::get<sizeof...(Args) - 1>(all);
    if (status == MPI_STATUS_IGNORE) status = &ownStatus;
  }
  const int code = std::apply(call, all);
  if (__builtin_expect(code == MPI_SUCCESS, true)) payload = payloadOf<kFunction>(all);
  return code;
}

// Where the current Fortran call wants the payload of the C call that it makes. The flag spares
// other programs the thread-local look-up.
inline thread_local Payload* wantedPayload;
inline std::atomic<bool> hasFortranCalls;

// A persistent request is sized even while nothing counts, since it may be started later.
template <Function kFunction, class... Args>
__attribute__((noinline)) int uncounted(int (*call)(Args...),
                                        typename Exactly<Args>::Type... args) {
  Payload* wanted = hasFortranCalls.load(std::memory_order_relaxed)
                        ? std::exchange(wantedPayload, nullptr)
                        : nullptr;
  if (wanted == nullptr && !kSignatureOf<kFunction>.persistent) return call(args...);
  Payload unused;
  return callForPayload<kFunction>(wanted != nullptr ? *wanted : unused, call, args...);
}

// Not noexcept: a program's own error handler may throw through MPI.
template <Function kFunction, class... Args>
__attribute__((always_inline)) inline int counted(int (*call)(Args...),
                                                  typename Exactly<Args>::Type... args) {
  ThreadCounters* counters = enterCall(functionIds[indexOf(kFunction)]);
  if (__builtin_expect(counters == nullptr, false)) {
    if constexpr (kSignatureOf<kFunction>.shape == Shape::kNone) {
      return call(args...);
    } else {
      return uncounted<kFunction>(call, args...);
    }
  }
  Payload payload;
  const int code = callForPayload<kFunction>(payload, call, args...);
  leaveCall(counters, payload.bytes, payload.commSize);
  return code;
}

}  // namespace rankgauge
