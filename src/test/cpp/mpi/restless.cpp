// For so many seconds, does at once all that has made samplers harm a program. It exits with 1 if a
// call was interrupted or gave a wrong result.
#define OMPI_SKIP_MPICXX 1
#include <dlfcn.h>
#include <fcntl.h>
#include <mpi.h>
#include <poll.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <thread>
#include <vector>

namespace {

std::atomic<bool> ends;
std::atomic<int> failures;
std::atomic<int> ownSamples;
int notes;

void expect(bool holds, const char* what) {
  if (!holds && failures++ < 10) perror(what);
}

void spin(double seconds) {
  for (const double start = MPI_Wtime(); MPI_Wtime() - start < seconds;) {
  }
}

void sleeps() {
  const int events = epoll_create1(0);
  epoll_event event{};
  const timespec brief{0, 100000};
  expect(poll(nullptr, 0, 1) == 0 && epoll_wait(events, &event, 1, 1) == 0 &&
             nanosleep(&brief, nullptr) == 0,
         "sleep");
  close(events);
  spin(0.001);
}

void forks() {
  const pid_t child = fork();
  if (child == 0) _exit(write(notes, "c", 1) == 1 ? 7 : 1);
  int status = 0;
  expect(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 7, "fork");
}

void throwsAndAllocates() {
  try {
    throw std::runtime_error(std::string(100000, 'x'));
  } catch (const std::runtime_error& thrown) {
    expect(thrown.what()[99999] == 'x', "throw");
  }
}

void loads() {
  void* library = dlopen("libresolv.so.2", RTLD_NOW);
  expect(library != nullptr && dlclose(library) == 0, "dlopen");
}

void* onSmallStack(void* unused) {
  const int file = open("small", O_CREAT | O_WRONLY, 0600);
  expect(write(file, "s", 1) == 1 && close(file) == 0, "small stack");
  spin(0.02);
  return unused;
}

void startsSmallThread() {
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN);
  pthread_t thread{};
  expect(pthread_create(&thread, &small, onSmallStack, nullptr) == 0 &&
             pthread_join(thread, nullptr) == 0,
         "thread");
  pthread_attr_destroy(&small);
}

void onOwnSample(int /*signal*/) {
  const int programsError = errno;
  if (write(notes, "p", 1) == 1) ++ownSamples;
  errno = programsError;
}

}  // namespace

int main(int /*count*/, char** arguments) {
  // Only the main thread takes the program's own signal.
  sigset_t all;
  sigfillset(&all);
  sigset_t before;
  pthread_sigmask(SIG_SETMASK, &all, &before);
  int level = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &level);
  notes = open("notes", O_CREAT | O_WRONLY | O_APPEND, 0600);
  std::vector<std::thread> threads;
  for (const auto step : {sleeps, forks, throwsAndAllocates, loads, startsSmallThread}) {
    threads.emplace_back([step] {
      while (!ends) step();
    });
  }
  threads.emplace_back([&before] {
    sigset_t own = before;
    sigaddset(&own, SIGPROF);
    sigaddset(&own, SIGCHLD);
    pthread_sigmask(SIG_SETMASK, &own, nullptr);
    while (!ends) sleeps();
  });
  expect(signal(SIGPROF, onOwnSample) != SIG_ERR, "signal");
  const itimerval often{{0, 5000}, {0, 5000}};
  setitimer(ITIMER_PROF, &often, nullptr);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  const double end = MPI_Wtime() + strtod(arguments[1], nullptr);
  for (int goesOn = 1; goesOn != 0; MPI_Bcast(&goesOn, 1, MPI_INT, 0, MPI_COMM_WORLD)) {
    expect(write(notes, "m", 1) == 1, "write");
    spin(0.001);
    goesOn = MPI_Wtime() < end ? 1 : 0;
  }
  const itimerval never{};
  setitimer(ITIMER_PROF, &never, nullptr);
  ends = true;
  for (std::thread& thread : threads) thread.join();
  expect(ownSamples > 0, "own signal");
  MPI_Finalize();
  return failures > 0 ? 1 : 0;
}
