// Counts above INT_MAX, which MPI 3 does not take.
#pragma once

#include <climits>

#include "abi/family.h"

namespace rankgauge {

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

// Predefined operators refuse derived types, so a long reduction goes in pieces.
template <class Reduce>
inline int reduceInPieces(const void* send, void* receive, int64_t count, MPI_Datatype type,
                          Reduce reduce) {
  constexpr int kPiece = 1 << 28;
  for (; __builtin_expect(count > kPiece, false); count -= kPiece) {
    const int code = reduce(send, receive, kPiece);
    if (code != MPI_SUCCESS) return code;
    const int64_t bytes = kPiece * extentOf(type);
    if (send != MPI_IN_PLACE) send = static_cast<const char*>(send) + bytes;
    if (receive != nullptr) receive = static_cast<char*>(receive) + bytes;
  }
  return reduce(send, receive, static_cast<int>(count));
}

}  // namespace rankgauge
