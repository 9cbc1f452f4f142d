// From the binding's words to MPI's arguments and back.
#pragma once

#include <climits>

#include "mpi/binding.h"
#include "probe/counted.h"

// Calls MPI_name so that the recorder, and any other profiler, sees it.
#define RANKGAUGE_CALL(name, ...)                                                       \
  (kSignatureOf<Function::name>.persistent ||                                           \
           __builtin_expect(rankgauge_measuring.load(std::memory_order_relaxed), false) \
       ? counted<Function::name>(MPI_##name, __VA_ARGS__)                               \
       : MPI_##name(__VA_ARGS__))

// Makes a collective call, or with a `request` address its non-blocking form.
#define RANKGAUGE_CALL_OR_START(request, name, startName, ...) \
  (__builtin_expect((request) == 0, true)                      \
       ? RANKGAUGE_CALL(name, __VA_ARGS__)                     \
       : RANKGAUGE_CALL(startName, __VA_ARGS__, HandleOut<MPI_Request>(request)))

namespace rankgauge::binding {

inline void* pointer(int64_t address) {
  return address == IN_PLACE ? MPI_IN_PLACE : reinterpret_cast<void*>(address);
}
inline int64_t* words(int64_t address) { return reinterpret_cast<int64_t*>(address); }
inline MPI_Comm commOf(int64_t handle) { return fromLong<MPI_Comm>(handle); }
inline MPI_Datatype typeOf(int64_t handle) { return fromLong<MPI_Datatype>(handle); }
inline MPI_Op opOf(int64_t handle) { return fromLong<MPI_Op>(handle); }
inline MPI_Win windowOf(int64_t handle) { return fromLong<MPI_Win>(handle); }
inline int tagOf(int tag) { return tag == ANY ? MPI_ANY_TAG : tag; }

inline int rankOf(int rank) {
  if (rank >= 0) return rank;
  return rank == ANY ? MPI_ANY_SOURCE : MPI_PROC_NULL;
}

// An argument through which MPI gives a handle. The handle reaches `out` at the end of the
// statement.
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

inline int64_t extentOf(MPI_Datatype type) {
  MPI_Count lowerBound = 0;
  MPI_Count extent = 0;
  PMPI_Type_get_extent_x(type, &lowerBound, &extent);
  return extent;
}

// A count and a datatype as MPI 3 takes them. More than INT_MAX elements become one of a new type.
class Elements {
 public:
  Elements(int64_t count, int64_t type) : count_(static_cast<int>(count)), type_(typeOf(type)) {
    if (__builtin_expect(count > INT_MAX, false)) makeLarge(count);
  }
  // MPI keeps a freed type alive for the operations that use it.
  ~Elements() {
    if (large_) PMPI_Type_free(&type_);
  }
  Elements(const Elements&) = delete;
  Elements& operator=(const Elements&) = delete;

  int count() const { return count_; }
  MPI_Datatype type() const { return type_; }

 private:
  __attribute__((noinline)) void makeLarge(int64_t count) {
    constexpr int kChunk = 1 << 30;
    const int lengths[] = {static_cast<int>(count / kChunk), static_cast<int>(count % kChunk)};
    const MPI_Aint offsets[] = {0, (count - lengths[1]) * extentOf(type_)};
    MPI_Datatype types[] = {MPI_DATATYPE_NULL, type_};
    PMPI_Type_contiguous(kChunk, type_, &types[0]);
    PMPI_Type_create_struct(2, lengths, offsets, types, &type_);
    PMPI_Type_commit(&type_);
    PMPI_Type_free(&types[0]);
    count_ = 1;
    large_ = true;
  }

  int count_;
  MPI_Datatype type_;
  bool large_ = false;
};

}  // namespace rankgauge::binding
