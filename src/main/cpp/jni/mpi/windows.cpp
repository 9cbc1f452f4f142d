#include <list>
#include <mutex>

#include "jni/mpi/convert.h"
#include "jni/mpi/finalization.h"

namespace rankgauge::binding {
namespace {

// Never destroyed: MPI may be finalized while the process exits.
auto& liveWindows = *new std::list<int64_t>();
std::mutex liveWindowsLock;

}  // namespace

void freeAllWindows() {
  while (!liveWindows.empty()) freeWindow(liveWindows.front());
}

int createWindow(int64_t data, int64_t bytes, int unit, int64_t comm, int64_t out) noexcept {
  const int code = RANKGAUGE_CALL(Win_create, pointer(data), bytes, unit, MPI_INFO_NULL,
                                  commOf(comm), HandleOut<MPI_Win>(out));
  if (code != MPI_SUCCESS) return code;
  const std::lock_guard guard(liveWindowsLock);
  liveWindows.push_back(words(out)[0]);
  return PMPI_Win_set_errhandler(windowOf(words(out)[0]), MPI_ERRORS_RETURN);
}

int createSharedWindow(int64_t bytes, int64_t comm, int64_t out) noexcept {
  void* start = nullptr;
  int code = RANKGAUGE_CALL(Win_allocate_shared, bytes, 1, MPI_INFO_NULL, commOf(comm),
                            static_cast<void*>(&start), HandleOut<MPI_Win>(out));
  if (code != MPI_SUCCESS) return code;
  MPI_Aint size = 0;
  int unit = 0;
  PMPI_Win_set_errhandler(windowOf(words(out)[0]), MPI_ERRORS_RETURN);
  code =
      PMPI_Win_shared_query(windowOf(words(out)[0]), 0, &size, &unit, static_cast<void*>(&start));
  words(out)[1] = toLong(start);
  return code;
}

int freeWindow(int64_t window) noexcept {
  {
    const std::lock_guard guard(liveWindowsLock);
    liveWindows.remove(window);
  }
  MPI_Win handle = windowOf(window);
  return RANKGAUGE_CALL(Win_free, &handle);
}

int synchronize(int how, int target, int64_t window) noexcept {
  MPI_Win handle = windowOf(window);
  switch (how) {
    case FENCE:
      return RANKGAUGE_CALL(Win_fence, 0, handle);
    case LOCK:
      return RANKGAUGE_CALL(Win_lock, MPI_LOCK_EXCLUSIVE, target, 0, handle);
    case LOCK_SHARED:
      return RANKGAUGE_CALL(Win_lock, MPI_LOCK_SHARED, target, 0, handle);
    case LOCK_ALL:
      return RANKGAUGE_CALL(Win_lock_all, 0, handle);
    case UNLOCK:
      return RANKGAUGE_CALL(Win_unlock, target, handle);
    case UNLOCK_ALL:
      return RANKGAUGE_CALL(Win_unlock_all, handle);
    case FLUSH:
      return RANKGAUGE_CALL(Win_flush, target, handle);
    default:
      return RANKGAUGE_CALL(Win_flush_all, handle);
  }
}

int access(int how, int64_t data, int64_t count, int64_t type, int target, int64_t index,
           int64_t targetCount, int64_t targetType, int64_t op, int64_t window) noexcept {
  const Elements here(count, type);
  const Elements there(targetCount, targetType);
#define RANKGAUGE_SIDES \
  pointer(data), here.count(), here.type(), target, index, there.count(), there.type()
  switch (how) {
    case PUT:
      return RANKGAUGE_CALL(Put, RANKGAUGE_SIDES, windowOf(window));
    case GET:
      return RANKGAUGE_CALL(Get, RANKGAUGE_SIDES, windowOf(window));
    default:
      return RANKGAUGE_CALL(Accumulate, RANKGAUGE_SIDES, opOf(op), windowOf(window));
  }
}

int fetchAndUpdate(int64_t operands, int64_t type, int target, int64_t index, int64_t op,
                   int64_t window) noexcept {
  int64_t* word = words(operands);
  return op == 0 ? RANKGAUGE_CALL(Compare_and_swap, &word[1], &word[2], word, typeOf(type), target,
                                  index, windowOf(window))
                 : RANKGAUGE_CALL(Fetch_and_op, &word[1], word, typeOf(type), target, index,
                                  opOf(op), windowOf(window));
}

}  // namespace rankgauge::binding
