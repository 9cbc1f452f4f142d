// The differences between MPI families: handle types, status layout and known bugs.
#pragma once

#define OMPI_SKIP_MPICXX 1
#define MPICH_SKIP_MPICXX 1
// The probe wraps deprecated functions too.
#define OMPI_WANT_MPI_INTERFACE_WARNING 0

#include <mpi.h>

#include <cstdint>
#include <type_traits>

namespace rankgauge {

// Handles are pointers in Open MPI and ints in MPICH. Java holds either in a long.
template <class Handle>
inline Handle fromLong(int64_t value) {
  if constexpr (std::is_pointer_v<Handle>) {
    return reinterpret_cast<Handle>(value);
  } else {
    return static_cast<Handle>(value);
  }
}

template <class Handle>
inline int64_t toLong(Handle handle) {
  if constexpr (std::is_pointer_v<Handle>) {
    return reinterpret_cast<int64_t>(handle);
  } else {
    return handle;
  }
}

inline MPI_Comm commOf(int64_t handle) { return fromLong<MPI_Comm>(handle); }
inline MPI_Datatype typeOf(int64_t handle) { return fromLong<MPI_Datatype>(handle); }
inline MPI_Op opOf(int64_t handle) { return fromLong<MPI_Op>(handle); }
inline MPI_Win windowOf(int64_t handle) { return fromLong<MPI_Win>(handle); }

#ifdef OPEN_MPI
constexpr bool kIsOpenMpi = true;
#else
constexpr bool kIsOpenMpi = false;
#endif

// With the UCX netmod, MPICH 4.0 has no shared-memory transport of its own. MPICH 5 has one.
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION < 40100000
constexpr bool kLeavesNodeToUcx = true;
#else
constexpr bool kLeavesNodeToUcx = false;
#endif

// Open MPI 4.1 adds 8-bit and 16-bit integers with saturation in its vector loop, but with
// wrap-around in the remainder loop, so a sum depends on the element's position.
constexpr bool kSaturatesShortSums = kIsOpenMpi;

// MPICH 4.0's MPI_MIN and MPI_MAX compare unsigned 16-bit integers as signed.
constexpr bool kComparesUnsignedAsSigned = !kIsOpenMpi;

// Above MPI_THREAD_SINGLE, Open MPI 4.1's MPI_Waitall spins for ever if a request has failed
// already.
constexpr bool kWaitallHangsOnFailure = kIsOpenMpi;

// On one rank, MPICH 4.0's allgatherv puts the block at the buffer's start, whatever its offset.
constexpr bool kLoneGatherIgnoresOffset = !kIsOpenMpi;

// MPI_Get_elements_x would add a tenth to a small message's latency. Both families' status structs
// are part of their binary interfaces.
inline int64_t receivedBytes(const MPI_Status& status) {
#ifdef OPEN_MPI
  return static_cast<int64_t>(status._ucount);
#else
  const uint64_t high = static_cast<unsigned>(status.count_hi_and_cancelled) >> 1U;
  return static_cast<int64_t>(high << 32U | static_cast<unsigned>(status.count_lo));
#endif
}

inline bool wasCancelled(const MPI_Status& status) {
#ifdef OPEN_MPI
  return status._cancelled != 0;
#else
  return (static_cast<unsigned>(status.count_hi_and_cancelled) & 1U) != 0;
#endif
}

}  // namespace rankgauge
