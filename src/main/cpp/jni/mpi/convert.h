// From the binding's words to MPI's arguments and back.
#pragma once

#include <climits>

#include "abi/large_count.h"
#include "abi/mpi_symbols.h"
#include "abi/predefined.h"
#include "intercept/counted.h"
#include "jni/binding.h"

// Calls MPI_name so that the recorder, and any other profiler, sees it.
#define RANKGAUGE_CALL(name, ...)                                                       \
  (kSignatureOf<Function::name>.persistent ||                                           \
           __builtin_expect(recorder::measuring.load(std::memory_order_relaxed), false) \
       ? counted<Function::name>(MPI_##name, __VA_ARGS__)                               \
       : MPI_##name(__VA_ARGS__))

// Makes a call, or with a `request` address its non-blocking form.
#define RANKGAUGE_CALL_OR_START(request, name, startName, ...) \
  (__builtin_expect((request) == 0, true)                      \
       ? RANKGAUGE_CALL(name, __VA_ARGS__)                     \
       : RANKGAUGE_CALL(startName, __VA_ARGS__, HandleOut<MPI_Request>(request)))

// Likewise for a collective, which may also be persistent.
#define RANKGAUGE_COLLECTIVE(request, name, startName, ...)             \
  (__builtin_expect(((request)&PERSISTENT) == 0, true)                  \
       ? RANKGAUGE_CALL_OR_START(request, name, startName, __VA_ARGS__) \
       : prepare("MPI_" #name "_init", MPI_##name, (request)-PERSISTENT, __VA_ARGS__))

namespace rankgauge::binding {

inline void* pointer(int64_t address) {
  return address == IN_PLACE ? MPI_IN_PLACE : reinterpret_cast<void*>(address);
}
inline int64_t* words(int64_t address) { return reinterpret_cast<int64_t*>(address); }
inline int tagOf(int tag) { return tag == ANY ? MPI_ANY_TAG : tag; }

inline int rankOf(int rank) {
  if (rank >= 0) return rank;
  return rank == ANY ? MPI_ANY_SOURCE : rank == ROOT ? MPI_ROOT : MPI_PROC_NULL;
}

// An output argument for an MPI handle. The handle is stored at `out` at the end of the statement.
template <class Handle>
class HandleOut {
 public:
  explicit HandleOut(int64_t out) : out_(out) {}
  ~HandleOut() { words(out_)[0] = toLong(handle_); }
  HandleOut(const HandleOut&) = delete;
  HandleOut& operator=(const HandleOut&) = delete;

  operator Handle*() { return &handle_; }

 private:
  int64_t out_;
  Handle handle_{};
};

// It is looked up, since a binding that was built for MPI 3 may run on a library that has it.
template <class... Args>
int callOfMpi4(const char* name, Args... args) {
  const auto function = reinterpret_cast<int (*)(Args...)>(symbolOfMpi(name));
  return function == nullptr ? NEEDS_MPI_4 : function(args...);
}

template <class... Args>
__attribute__((noinline, cold)) int prepare(const char* name, int (* /*blocking*/)(Args...),
                                            int64_t out, typename Exactly<Args>::Type... args) {
  return callOfMpi4<Args..., MPI_Info, MPI_Request*>(name, args..., MPI_INFO_NULL,
                                                     HandleOut<MPI_Request>(out));
}

// For a new communicator, whose parent may be other code's, with a handler that aborts.
inline int returnComm(int code, const MPI_Comm& made, int64_t out) {
  const bool exists = code == MPI_SUCCESS && made != MPI_COMM_NULL;
  words(out)[0] = exists ? toLong(made) : 0;
  if (exists) PMPI_Comm_set_errhandler(made, MPI_ERRORS_RETURN);
  return code;
}

// What binding.h calls an outcome.
inline int64_t outcome(int code, const MPI_Status& status, int64_t out) {
  if (__builtin_expect(code != MPI_SUCCESS, false)) return -code;
  if (out != 0) {
    words(out)[0] = status.MPI_SOURCE < 0 ? NO_RANK : status.MPI_SOURCE;
    words(out)[1] = status.MPI_TAG < 0 ? ANY : status.MPI_TAG;
    words(out)[2] = wasCancelled(status) ? 1 : 0;
  }
  // The status of a send or a collective may hold anything, which must not look like an error.
  return receivedBytes(status) & INT64_MAX;
}

}  // namespace rankgauge::binding
