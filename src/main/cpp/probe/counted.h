// Makes an MPI call and records it. The probe and the Java binding both call MPI through this; when
// a call passes through both, the recorder counts the outer one.
#pragma once

#include <iterator>

#include "probe/functions.h"
#include "probe/payload.h"
#include "recorder/interface.h"

namespace rankgauge {

// The recorder's id of each Function, valid after registerFunctions().
inline int functionIds[std::size(kFunctionNames)];

inline void registerFunctions() {
  for (size_t i = 0; i < std::size(kFunctionNames); ++i) {
    functionIds[i] = rankgauge_recorder.functionId(kFunctionNames[i]);
  }
}

constexpr bool hasRoot(std::string_view name, Shape shape) {
  const bool reducesToOne =
      shape == Shape::kReduce && contains(name, "educe") && !contains(name, "llreduce");
  return reducesToOne || shape == Shape::kBroadcast || shape == Shape::kGather ||
         shape == Shape::kGatherV || shape == Shape::kScatter || shape == Shape::kScatterV;
}

template <Function kFunction, class Args>
inline Payload payloadOf(const Args& args) {
  constexpr std::string_view kName = kFunctionNames[indexOf(kFunction)];
  constexpr Signature kSignature = signatureOf(kName);
  constexpr Shape kShape = kSignature.shape;
  Payload payload;
  if constexpr (kShape >= Shape::kBarrier) {
    payload = collectivePayload<kShape, hasRoot(kName, kShape), kSignature.neighbors>(args);
  } else {
    payload.bytes = pointBytes<kShape>(args);
  }
  if constexpr (kSignature.persistent) {
    using Last = std::tuple_element_t<std::tuple_size_v<Args> - 1, Args>;
    if constexpr (std::is_same_v<std::decay_t<decltype(*std::declval<Last>())>, MPI_Request>) {
      persistentSizes.remember(toLong(*std::get<std::tuple_size_v<Args> - 1>(args)), payload.bytes);
    }
    payload.bytes = 0;
  }
  return payload;
}

template <class T>
struct Exactly {
  using Type = T;
};

// Not noexcept: a program's own error handler may throw through MPI.
template <Function kFunction, class... Args>
__attribute__((always_inline)) inline int counted(int (*call)(Args...),
                                                  typename Exactly<Args>::Type... args) {
  Lane* lane = enterCall(functionIds[indexOf(kFunction)]);
  if (__builtin_expect(lane == nullptr, false)) return call(args...);
  std::tuple<Args...> all(args...);
  [[maybe_unused]] MPI_Status ownStatus;
  if constexpr (signatureOf(kFunctionNames[indexOf(kFunction)]).shape == Shape::kReceive) {
    MPI_Status*& status = std::get<sizeof...(Args) - 1>(all);
    if (status == MPI_STATUS_IGNORE) status = &ownStatus;
  }
  const int code = std::apply(call, all);
  const Payload payload =
      __builtin_expect(code == MPI_SUCCESS, true) ? payloadOf<kFunction>(all) : Payload{};
  leaveCall(lane, payload.bytes, payload.commSize);
  return code;
}

}  // namespace rankgauge
