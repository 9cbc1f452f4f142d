#include "intercept/unseen_teams.h"

#include <dlfcn.h>
#include <sys/stat.h>

#include "intercept/attach.h"
#include "recorder/interface.h"

namespace rankgauge {
namespace {

int threadsOfMpi;

int threadCount() {
  struct stat tasks {};
  // A folder has two links, and one more for each folder in it.
  return stat("/proc/self/task", &tasks) == 0 ? static_cast<int>(tasks.st_nlink) - 2 : 0;
}

void* symbolOfOpenMp(const char* name) {
  if (void* global = dlsym(RTLD_DEFAULT, name)) return global;
  // The machine model's kernels bring their own, and run only while measurement is paused.
  if (dlopen("librankgauge_kernels.so", RTLD_LAZY | RTLD_NOLOAD) != nullptr) return nullptr;
  void* library = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
  return library == nullptr ? nullptr : dlsym(library, name);
}

}  // namespace

void countThreadsBeforeMpi() { threadsOfMpi = -threadCount(); }

void suspectUnseenTeams() {
  threadsOfMpi += threadCount();
  // LLVM's runtime and Intel's have OMPT, and asking them would start them early.
  if (symbolOfOpenMp("__kmpc_fork_call") != nullptr) return;
  const auto mostThreads = reinterpret_cast<int (*)()>(symbolOfOpenMp("omp_get_max_threads"));
  recorder::setUnseenTeams(mostThreads != nullptr && mostThreads() > 1);
}

void confirmUnseenTeams() {
  recorder::setUnseenTeams(!rankgauge_sees_openmp() &&
                           symbolOfOpenMp("omp_get_max_threads") != nullptr &&
                           threadCount() - threadsOfMpi > 1);
}

}  // namespace rankgauge
