#include <dlfcn.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <string>
#include <vector>

#include "jni/mpi/convert.h"
#include "jni/mpi/finalization.h"
#include "jni/mpi/open_mpi_internals.h"
#include "sampling/call_sites.h"

namespace rankgauge::binding {
namespace {

constexpr int kLevels[] = {MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED,
                           MPI_THREAD_MULTIPLE};

std::atomic<bool> finishReturned;

// A failing rank must not wait: its exit is what makes the launcher end the others.
void awaitFinish(int exitCode, void* /*unused*/) {
  if (exitCode != 0 && !finishReturned) _Exit(exitCode);
  while (!finishReturned) usleep(1000);
}

// On an abort, Hydra drops what it has not yet read of a rank's output, such as the stack trace.
void awaitReader(int descriptor) {
  struct stat file {};
  if (fstat(descriptor, &file) != 0 || !S_ISFIFO(file.st_mode)) return;
  int unread = 0;
  for (int millis = 0; millis < 1000 && ioctl(descriptor, FIONREAD, &unread) == 0 && unread > 0;
       ++millis) {
    usleep(1000);
  }
}

int finalizing;

// MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF.
int noteFinalizing(MPI_Comm /*comm*/, int /*key*/, void* /*value*/, void* /*state*/) {
  finalizing = 1;
  closeAllFiles();
  freeAllWindows();
  freeKnownProcesses();
  freeAllTypes();
  return MPI_SUCCESS;
}

}  // namespace

bool hasStarted() noexcept {
  int started = 0;
  PMPI_Initialized(&started);
  return started != 0;
}

const char* libraryFile() noexcept { return fileOfMpi(); }

bool hasFinished() noexcept {
  int finished = 0;
  PMPI_Finalized(&finished);
  return finished != 0;
}

int init(int level) noexcept {
  int provided = MPI_THREAD_SINGLE;
  const int code = MPI_Init_thread(nullptr, nullptr, kLevels[level], &provided);
  if (code != MPI_SUCCESS) return code;
  if (provided != MPI_THREAD_MULTIPLE) dropLocksOfOpenMpi();
  // Errors that belong to no communicator go to the world in MPI 3, and to self in MPI 4.
  PMPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  return PMPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
}

int join(bool onAnyThread, int64_t out) noexcept {
  registerFunctions();
  treatAllCallersAsJava();
  int level = MPI_THREAD_SINGLE;
  int onMainThread = 0;
  PMPI_Query_thread(&level);
  PMPI_Is_thread_main(&onMainThread);
  words(out)[0] = std::find(std::begin(kLevels), std::end(kLevels), level) - kLevels;
  words(out)[2] = onMainThread;
  if (level <= MPI_THREAD_FUNNELED && onMainThread == 0 && !onAnyThread) return MPI_SUCCESS;
  int* largestTag = nullptr;
  int found = 0;
  PMPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, static_cast<void*>(&largestTag), &found);
  words(out)[1] = found != 0 ? *largestTag : SHRT_MAX;
  words(out)[3] = reinterpret_cast<int64_t>(&finalizing);
  int key = MPI_KEYVAL_INVALID;
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, noteFinalizing, &key, nullptr);
  return PMPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
}

int finish() noexcept {
  printCalls();
  const int code = MPI_Finalize();
  finishReturned = true;
  return code;
}

void awaitFinishAtExit() noexcept { on_exit(awaitFinish, nullptr); }

void abortJob(int code) noexcept {
  awaitReader(STDOUT_FILENO);
  awaitReader(STDERR_FILENO);
  MPI_Abort(MPI_COMM_WORLD, code);
}

const char* errorText(int code) noexcept {
  static thread_local char text[MPI_MAX_ERROR_STRING];
  int length = 0;
  return PMPI_Error_string(code, text, &length) == MPI_SUCCESS ? text : "unknown error";
}

int worldAttribute(int which) noexcept {
  int* value = nullptr;
  int found = 0;
  PMPI_Comm_get_attr(MPI_COMM_WORLD, which == UNIVERSE_SIZE ? MPI_UNIVERSE_SIZE : MPI_APPNUM,
                     static_cast<void*>(&value), &found);
  return found != 0 ? *value : -1;
}

const char* libraryVersion() noexcept {
  static thread_local std::vector<char> text;
  int length = 0;
  text.resize(MPI_MAX_LIBRARY_VERSION_STRING);
  PMPI_Get_library_version(text.data(), &length);
  return text.data();
}

bool isCudaAware() noexcept {
  // An extension of both families, which a build may lack.
  const auto query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
  return query != nullptr && query() == 1;
}

const char* standardVersion() noexcept {
  static thread_local std::string text;
  int major = 0;
  int minor = 0;
  PMPI_Get_version(&major, &minor);
  text = std::to_string(major) + "." + std::to_string(minor);
  return text.c_str();
}

const char* processorName() noexcept {
  static thread_local char text[MPI_MAX_PROCESSOR_NAME];
  int length = 0;
  PMPI_Get_processor_name(text, &length);
  return text;
}

double wallTime() noexcept { return MPI_Wtime(); }
double wallTick() noexcept { return MPI_Wtick(); }

}  // namespace rankgauge::binding
