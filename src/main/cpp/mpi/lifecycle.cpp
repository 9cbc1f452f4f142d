#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "mpi/convert.h"

namespace rankgauge::binding {
namespace {

constexpr int kLevels[] = {MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED,
                           MPI_THREAD_MULTIPLE};

pthread_t finisher;
int finisherResult = MPI_SUCCESS;

void* runFinisher(void* /*unused*/) {
  finisherResult = finish();
  return nullptr;
}

// A failing rank must not wait: its exit is what makes the launcher end the others.
void awaitFinisher(int exitCode, void* /*unused*/) {
  if (exitCode != 0) _Exit(exitCode);
  pthread_join(finisher, nullptr);
}

}  // namespace

int init(int level, int64_t out) noexcept {
  registerFunctions();
  int provided = MPI_THREAD_SINGLE;
  const int code = MPI_Init_thread(nullptr, nullptr, kLevels[level], &provided);
  if (code != MPI_SUCCESS) return code;
  // Errors that belong to no communicator go to the world in MPI 3, and to self in MPI 4.
  PMPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  PMPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  int* largestTag = nullptr;
  int found = 0;
  PMPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, static_cast<void*>(&largestTag), &found);
  words(out)[0] = std::find(std::begin(kLevels), std::end(kLevels), provided) - kLevels;
  words(out)[1] = found != 0 ? *largestTag : SHRT_MAX;
  return MPI_SUCCESS;
}

int finish() noexcept { return MPI_Finalize(); }

int finishWithin(int milliseconds) noexcept {
  if (pthread_create(&finisher, nullptr, runFinisher, nullptr) != 0) return finish();
  timespec deadline{};
  clock_gettime(CLOCK_REALTIME, &deadline);
  const int64_t nanos = deadline.tv_nsec + int64_t{milliseconds} * 1000000;
  deadline = {deadline.tv_sec + nanos / 1000000000, nanos % 1000000000};
  if (pthread_timedjoin_np(finisher, nullptr, &deadline) == 0) return finisherResult;
  on_exit(awaitFinisher, nullptr);
  return MPI_SUCCESS;
}

void abortJob(int code) noexcept { MPI_Abort(MPI_COMM_WORLD, code); }

const char* errorText(int code) noexcept {
  static thread_local char text[MPI_MAX_ERROR_STRING];
  int length = 0;
  return PMPI_Error_string(code, text, &length) == MPI_SUCCESS ? text : "unknown error";
}

}  // namespace rankgauge::binding
