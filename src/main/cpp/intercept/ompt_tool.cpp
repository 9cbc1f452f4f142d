// The probe as an OpenMP tool. A runtime that has OMPT finds ompt_start_tool by its name. The
// numbers and signatures are those of OpenMP 5; GCC installs no omp-tools.h to take them from.
#include <dlfcn.h>

#include <atomic>
#include <cstdlib>

#include "intercept/attach.h"
#include "recorder/interface.h"

namespace rankgauge {
namespace {

enum Event {
  kParallelBegin = 3,
  kParallelEnd = 4,
  kTaskCreate = 5,
  kTaskSchedule = 6,
  kImplicitTask = 7,
  kSyncRegionWait = 16,
  kMutexAcquire = 26,
  kMutexAcquired = 27,
};

constexpr int kScopeBegin = 1;
constexpr int kExplicitTask = 4;
constexpr int kTaskwaitTask = 0x10;
constexpr int kTaskwaitComplete = 8;
constexpr int kCriticalMutex = 5;
constexpr int kOrderedMutex = 7;
constexpr int kSetAlways = 5;

// OMPT's ompt_data_t: a section's handle, or whether a task is waiting.
using Data = int64_t;

using Function = void (*)();
using Lookup = Function (*)(const char* name);

struct Tool {
  int (*initialize)(Lookup lookup, int device, Data* tool);
  void (*finalize)(Data* tool);
  Data data;
};

std::atomic<bool> attached;
thread_local Data* currentTask;

void beginParallel(Data* /*task*/, const void* /*frame*/, Data* section, unsigned mostThreads,
                   int /*flags*/, const void* /*code*/) {
  *section = recorder::beginSection(static_cast<int>(mostThreads), 0);
}

void endParallel(Data* section, Data* /*task*/, int /*flags*/, const void* /*code*/) {
  if (*section != 0) recorder::endSection(*section, 0, 0);
}

// A worker's end event arrives only when the next section wakes it, so workers never leave a
// section; they count as waiting.
void implicitTask(int endpoint, Data* section, Data* task, unsigned /*threads*/, unsigned index,
                  int /*flags*/) {
  if (endpoint != kScopeBegin || section == nullptr) return;
  *task = 0;
  if (*section != 0) recorder::joinSection(*section, static_cast<int>(index));
}

void setWaiting(bool waits) { (waits ? recorder::beginWait : recorder::endWait)(); }

void syncWait(int /*kind*/, int endpoint, Data* /*section*/, Data* task, const void* /*code*/) {
  if (task != nullptr) *task = endpoint == kScopeBegin ? 1 : 0;
  setWaiting(endpoint == kScopeBegin);
}

// A wait for dependences comes as a task of its own kind, and not as a synchronization.
void createTask(Data* parent, const void* /*frame*/, Data* task, int flags, int /*hasDependences*/,
                const void* /*code*/) {
  *task = 0;
  if ((flags & kExplicitTask) != 0) recorder::countTask();
  if ((flags & kTaskwaitTask) != 0) {
    currentTask = parent;
    *parent = 1;
    setWaiting(true);
  }
}

// A thread that waits at a barrier runs tasks meanwhile.
void switchTask(Data* /*prior*/, int status, Data* next) {
  if (status == kTaskwaitComplete && currentTask != nullptr) {
    *currentTask = 0;
    setWaiting(false);
  } else if (next != nullptr) {
    currentTask = next;
    setWaiting(*next != 0);
  }
}

// Not locks: LLVM 14 reports a failed omp_test_lock as a wait that never ends.
bool isConstruct(int mutex) { return mutex == kCriticalMutex || mutex == kOrderedMutex; }

void awaitMutex(int kind, unsigned /*hint*/, unsigned /*implementation*/, uint64_t /*id*/,
                const void* /*code*/) {
  if (isConstruct(kind)) setWaiting(true);
}

void holdMutex(int kind, uint64_t /*id*/, const void* /*code*/) {
  if (isConstruct(kind)) setWaiting(false);
}

int initialize(Lookup lookup, int /*device*/, Data* /*tool*/) {
  const auto setCallback = reinterpret_cast<int (*)(Event, Function)>(lookup("ompt_set_callback"));
  if (setCallback == nullptr) return 0;
  const auto on = [setCallback](Event event, auto callback) {
    return setCallback(event, reinterpret_cast<Function>(callback)) == kSetAlways;
  };
  attached = on(kParallelBegin, beginParallel) && on(kParallelEnd, endParallel) &&
             on(kImplicitTask, implicitTask) && on(kSyncRegionWait, syncWait) &&
             on(kTaskCreate, createTask) && on(kTaskSchedule, switchTask);
  if (attached && on(kMutexAcquired, holdMutex)) on(kMutexAcquire, awaitMutex);
  return attached ? 1 : 0;
}

void finalize(Data* /*tool*/) {}

}  // namespace
}  // namespace rankgauge

bool rankgauge_sees_openmp() { return rankgauge::attached; }

// A runtime takes one tool, and the user's own comes first.
extern "C" __attribute__((visibility("default"))) void* ompt_start_tool(unsigned version,
                                                                        const char* runtime) {
  static rankgauge::Tool tool = {rankgauge::initialize, rankgauge::finalize, 0};
  const auto next =
      reinterpret_cast<decltype(&ompt_start_tool)>(dlsym(RTLD_NEXT, "ompt_start_tool"));
  if (void* other = next == nullptr ? nullptr : next(version, runtime)) return other;
  const char* named = getenv("OMP_TOOL_LIBRARIES");
  return named != nullptr && named[0] != '\0' ? nullptr : &tool;
}
