#include <list>
#include <mutex>

#include "jni/mpi/convert.h"
#include "jni/mpi/finalization.h"
#include "jni/mpi/subgroup.h"
#include "jni/mpi/texts.h"

namespace rankgauge::binding {
namespace {

// Never destroyed: MPI may be finalized while the process exits.
auto& liveWindows = *new std::list<int64_t>();
std::mutex liveWindowsLock;

}  // namespace

void freeAllWindows() {
  while (!liveWindows.empty()) freeWindow(liveWindows.front());
}

int attachToWindow(bool attaches, int64_t data, int64_t bytes, int64_t window) noexcept {
  return attaches ? RANKGAUGE_CALL(Win_attach, windowOf(window), pointer(data), bytes)
                  : RANKGAUGE_CALL(Win_detach, windowOf(window), pointer(data));
}

int createWindow(int64_t data, int64_t bytes, int unit, const signed char* texts, int64_t comm,
                 int64_t out) noexcept {
  const Hints hints(Texts(texts).list());
  const int code = unit == 0 ? RANKGAUGE_CALL(Win_create_dynamic, hints.get(), commOf(comm),
                                              HandleOut<MPI_Win>(out))
                             : RANKGAUGE_CALL(Win_create, pointer(data), bytes, unit, hints.get(),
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
    case FLUSH_ALL:
      return RANKGAUGE_CALL(Win_flush_all, handle);
    case FLUSH_LOCAL:
      return RANKGAUGE_CALL(Win_flush_local, target, handle);
    case FLUSH_LOCAL_ALL:
      return RANKGAUGE_CALL(Win_flush_local_all, handle);
    case SYNC:
      return RANKGAUGE_CALL(Win_sync, handle);
    case COMPLETE:
      return RANKGAUGE_CALL(Win_complete, handle);
    default:
      return RANKGAUGE_CALL(Win_wait, handle);
  }
}

int beginEpoch(bool exposes, int count, const int* ranks, int64_t window) noexcept {
  const Subgroup others(PMPI_Win_get_group, windowOf(window), count, ranks);
  return exposes ? RANKGAUGE_CALL(Win_post, others.get(), 0, windowOf(window))
                 : RANKGAUGE_CALL(Win_start, others.get(), 0, windowOf(window));
}

int testExposure(int64_t window, int64_t out) noexcept {
  int hasEnded = 0;
  const int code = RANKGAUGE_CALL(Win_test, windowOf(window), &hasEnded);
  words(out)[0] = hasEnded;
  return code;
}

int access(int how, int64_t data, int64_t count, int64_t type, int64_t result, int target,
           int64_t index, int64_t targetCount, int64_t targetType, int64_t op, int64_t window,
           int64_t request) noexcept {
  const Elements here(count, type);
  const Elements there(targetCount, targetType);
#define RANKGAUGE_HERE(address) pointer(address), here.count(), here.type()
#define RANKGAUGE_THERE target, index, there.count(), there.type()
  switch (how) {
    case PUT:
      return RANKGAUGE_CALL_OR_START(request, Put, Rput, RANKGAUGE_HERE(data), RANKGAUGE_THERE,
                                     windowOf(window));
    case GET:
      return RANKGAUGE_CALL_OR_START(request, Get, Rget, RANKGAUGE_HERE(data), RANKGAUGE_THERE,
                                     windowOf(window));
    case ACCUMULATE:
      return RANKGAUGE_CALL_OR_START(request, Accumulate, Raccumulate, RANKGAUGE_HERE(data),
                                     RANKGAUGE_THERE, opOf(op), windowOf(window));
    default:
      return RANKGAUGE_CALL_OR_START(request, Get_accumulate, Rget_accumulate, RANKGAUGE_HERE(data),
                                     RANKGAUGE_HERE(result), RANKGAUGE_THERE, opOf(op),
                                     windowOf(window));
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
