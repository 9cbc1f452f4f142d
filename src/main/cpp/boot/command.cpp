// Java's ProcessBuilder would close the job's extra descriptors, leave SIGQUIT blocked in it, and
// let the JVM die of signals that are meant for the job.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>
#include <vector>

#include "boot/boot.h"
#include "environment/sources.h"

namespace rankgauge::boot {
namespace {

constexpr int kForwarded[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGURG};
struct sigaction ownHandlers[NSIG];

bool holdsSignals;

std::atomic<pid_t> job;
std::atomic<int> pendingSignal;
std::atomic<int> lastEndingSignal;

void deliverPending() {
  // Read once: the job may end meanwhile, and 0 would mean the whole process group.
  const pid_t target = job;
  if (target == 0) return;
  if (const int signal = pendingSignal.exchange(0)) kill(target, signal);
}

void forward(int signal, siginfo_t* info, void* context) {
  const int savedErrno = errno;
  if (signal == SIGHUP || signal == SIGINT || signal == SIGQUIT || signal == SIGTERM) {
    lastEndingSignal = signal;
  }
  if (signal == SIGUSR2 && info->si_pid == getpid()) {
    // The JVM suspends its own threads with this one.
    ownHandlers[signal].sa_sigaction(signal, info, context);
  } else if (info->si_code != SI_KERNEL || job == 0) {
    // The terminal's signals come from the kernel, and have reached the job by themselves.
    pendingSignal = signal;
    deliverPending();
  }
  errno = savedErrno;
}

void installForwarding() {
  holdsSignals = true;
  struct sigaction forwarding {};
  forwarding.sa_sigaction = forward;
  forwarding.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int signal : kForwarded) {
    sigaction(signal, nullptr, &ownHandlers[signal]);
    // What nohup or the shell set to be ignored stays ignored in the job.
    if (ownHandlers[signal].sa_handler != SIG_IGN) sigaction(signal, &forwarding, nullptr);
  }
}

// The JIT goes on compiling the JVM's start for some 0.2 s. A rank that lost its core to that would
// be reported as descheduled.
void awaitIdleJvm() {
  constexpr int kMostLooks = 500;
  constexpr useconds_t kPause = 2000;
  // Twice in a row, as a compiler thread blocks briefly between methods.
  int idleLooks = 0;
  for (int look = 0; look < kMostLooks && idleLooks < 2 && pendingSignal == 0; look++) {
    usleep(kPause);
    idleLooks = isAnotherThreadRunnable() ? 0 : idleLooks + 1;
  }
}

int spawn(std::vector<char*>& argv, pid_t* child) {
  posix_spawnattr_t attributes;
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  int error = posix_spawnp(child, argv[0], nullptr, &attributes, argv.data(), environ);
  if (error == ENOEXEC) {
    // A script without a #! line, which a shell would run.
    static char shell[] = "/bin/sh";
    static char option[] = "-c";
    static char script[] = "exec \"$0\" \"$@\"";
    argv.insert(argv.begin(), {shell, option, script});
    error = posix_spawn(child, shell, nullptr, &attributes, argv.data(), environ);
  }
  posix_spawnattr_destroy(&attributes);
  return error;
}

int awaitExit(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return -errno;
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace

int runCommand(const signed char* arguments, int length) noexcept {
  std::vector<char> text(arguments, arguments + length);
  std::vector<char*> argv;
  for (size_t at = 0; at < text.size(); at += strlen(&text[at]) + 1) argv.push_back(&text[at]);
  argv.push_back(nullptr);

  installForwarding();
  awaitIdleJvm();
  pid_t child = 0;
  int result = -spawn(argv, &child);
  if (result == 0) {
    job = child;
    deliverPending();
    result = awaitExit(child);
    job = 0;
  }
  return result;
}

void releaseSignals() noexcept {
  if (!std::exchange(holdsSignals, false)) return;
  for (const int signal : kForwarded) sigaction(signal, &ownHandlers[signal], nullptr);
}

int endingSignal() noexcept { return lastEndingSignal; }

}  // namespace rankgauge::boot
