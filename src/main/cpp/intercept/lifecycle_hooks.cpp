// A rank is measured from the first start of MPI, by MPI_Init or a session, to the last end.
#include "intercept/lifecycle_hooks.h"

#include <cstdlib>
#include <cstring>
#include <mutex>
#include <utility>

#include "abi/family.h"
#include "abi/mpi_symbols.h"
#include "intercept/attach.h"
#include "intercept/communicators.h"
#include "intercept/measured_rank.h"
#include "intercept/published_call.h"
#include "sampling/native_sites.h"

namespace rankgauge {
namespace {

// Arguments are untyped words, since the hooks may be built with an mpi.h that has no sessions.
using Lifecycle = int(Word, Word, Word, Word);

Lifecycle* nextInit;
Lifecycle* nextInitThread;
Lifecycle* nextFinalize;
Lifecycle* nextSessionInit;
Lifecycle* nextSessionFinalize;

std::mutex lock;
bool worldIsOpen;
int openSessions;
// The session whose world gives the peers their ranks.
MPI_Group sessionOfPeers;
bool hasLeft;
bool exiting;

// MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF, the oldest last. So this runs
// after the clean-up of the program's libraries, and on any path into MPI_Finalize.
int onFinalize(MPI_Comm /*comm*/, int /*key*/, void* /*value*/, void* /*state*/) {
  const std::lock_guard guard(lock);
  worldIsOpen = false;
  if (openSessions == 0 && !std::exchange(hasLeft, true)) {
    readRecording();
    leaveJob();
  }
  return MPI_SUCCESS;
}

// Another session may follow the one that has just ended, so only the exit marks the end.
void onExit() {
  const std::lock_guard guard(lock);
  exiting = true;
  if (worldIsOpen || openSessions > 0 || std::exchange(hasLeft, true)) return;
  leaveJob();
  releaseWatcher();
}

void beginWorld() {
  // A library's MPI_Init may call its MPI_Init_thread.
  if (std::exchange(worldIsOpen, true)) return;
  int rank = 0;
  int size = 0;
  int key = MPI_KEYVAL_INVALID;
  MPI_Comm parent = MPI_COMM_NULL;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  PMPI_Comm_get_parent(&parent);
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, onFinalize, &key, nullptr);
  PMPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
  PMPI_Comm_free_keyval(&key);
  beginMeasuring(rank, size, parent != MPI_COMM_NULL);
  addWorld();
}

MPI_Group worldOfSession(MPI_Group session) {
  static const auto groupOfSet = reinterpret_cast<int (*)(MPI_Group, const char*, MPI_Group*)>(
      symbolOfMpi("PMPI_Group_from_session_pset"));
  MPI_Group world = MPI_GROUP_NULL;
  if (groupOfSet != nullptr) groupOfSet(session, "mpi://WORLD", &world);
  return world;
}

// In both families a session's handle has the form of a group's.
void beginSession(MPI_Group session) {
  ++openSessions;
  if (groupOfSession == nullptr && !worldIsOpen) {
    sessionOfPeers = session;
    groupOfSession = [] { return worldOfSession(sessionOfPeers); };
  }
  static bool begun;
  if (std::exchange(begun, true)) return;
  if (!worldIsOpen && !hasLeft) {
    MPI_Group world = worldOfSession(session);
    int rank = 0;
    int size = 0;
    if (world == MPI_GROUP_NULL) return;
    PMPI_Group_rank(world, &rank);
    PMPI_Group_size(world, &size);
    PMPI_Group_free(&world);
    beginMeasuring(rank, size, false);
  }
  atexit(onExit);
}

template <Lifecycle*& kNext>
int start(Word a1, Word a2, Word a3, Word a4) {
  std::unique_lock guard(lock);
  joinJob();
  guard.unlock();
  const int code = kNext(a1, a2, a3, a4);
  guard.lock();
  if (code != MPI_SUCCESS) return code;
  if (&kNext == &nextSessionInit) {
    beginSession(*reinterpret_cast<MPI_Group*>(a3));
    expectThreads();
  } else {
    beginWorld();
  }
  return code;
}

int finalize(Word a1, Word a2, Word a3, Word a4) {
  if (ThreadCounters* own = publishingThread()) {
    own->pending.caller = callerOutsideMpi();
    own->pending.steps.add(1);
  }
  const int code = nextFinalize(a1, a2, a3, a4);
  const std::lock_guard guard(lock);
  if (hasLeft) releaseWatcher();
  return code;
}

int finalizeSession(Word a1, Word a2, Word a3, Word a4) {
  std::unique_lock guard(lock);
  const auto* session = reinterpret_cast<const MPI_Group*>(a1);
  if (session != nullptr && *session == sessionOfPeers) groupOfSession = nullptr;
  if (--openSessions == 0 && !worldIsOpen) readRecording();
  const bool isAfterOnExit = exiting;
  guard.unlock();
  const int code = nextSessionFinalize(a1, a2, a3, a4);
  if (isAfterOnExit) onExit();
  guard.lock();
  // MPICH 5 puts off the work of MPI_Finalize until the last session ends.
  if (hasLeft) releaseWatcher();
  return code;
}

}  // namespace

void* lifecycleHook(const char* name, void* next) {
  const struct {
    const char* name;
    Lifecycle*& next;
    Lifecycle* hook;
  } hooks[] = {{"MPI_Init", nextInit, start<nextInit>},
               {"MPI_Init_thread", nextInitThread, start<nextInitThread>},
               {"MPI_Session_init", nextSessionInit, start<nextSessionInit>},
               {"MPI_Finalize", nextFinalize, finalize},
               {"MPI_Session_finalize", nextSessionFinalize, finalizeSession}};
  for (const auto& known : hooks) {
    if (strcmp(known.name, name) != 0) continue;
    known.next = reinterpret_cast<Lifecycle*>(next);
    return reinterpret_cast<void*>(known.hook);
  }
  return nullptr;
}

}  // namespace rankgauge
