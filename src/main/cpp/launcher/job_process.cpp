#include "launcher/job_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "base/signals.h"
#include "launcher/group_witness.h"

namespace rankgauge::launcher {
namespace {

std::atomic<pid_t> job;
std::atomic<int> lastEndingSignal;
GroupWitness witness;
// Unless the parent has SIGTSTP ignored.
bool mayStop;

sigset_t forwardedSignals() {
  sigset_t signals =
      signalSet({SIGHUP, SIGINT, SIGQUIT, SIGABRT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGURG,
                 SIGXCPU, SIGWINCH, SIGPWR, SIGPIPE, SIGTSTP, SIGCONT});
  for (int signal = SIGRTMIN; signal <= SIGRTMAX; ++signal) sigaddset(&signals, signal);
  return signals;
}

void installForwarding(const sigset_t& signals);

// The shell learns that the job has stopped only if this process stops too.
void stopSelf() {
  const sigset_t stop = signalSet({SIGTSTP});
  signal(SIGTSTP, SIG_DFL);
  raise(SIGTSTP);
  sigprocmask(SIG_UNBLOCK, &stop, nullptr);
  installForwarding(stop);
}

void forward(int signal) {
  const int savedErrno = errno;
  if (signal == SIGHUP || signal == SIGINT || signal == SIGQUIT || signal == SIGTERM) {
    lastEndingSignal = signal;
  }
  // Read once: 0 would mean the whole process group.
  const pid_t target = job;
  if (target > 0 && !(witness.hasGot(signal) && getpgid(target) == getpgrp())) kill(target, signal);
  if (signal == SIGTSTP && mayStop) stopSelf();
  errno = savedErrno;
}

void installForwarding(const sigset_t& signals) {
  struct sigaction forwarding {};
  forwarding.sa_handler = forward;
  forwarding.sa_mask = forwardedSignals();
  forwarding.sa_flags = SA_RESTART;
  for (int signal = 1; signal < NSIG; ++signal) {
    if (sigismember(&signals, signal) == 1) sigaction(signal, &forwarding, nullptr);
  }
}

// Execs the job. If that fails, writes the errno to the pipe `failures`.
[[noreturn]] void becomeJob(const Words& command, const Words& assignments, int failures) {
  for (const std::string& assignment : assignments) putenv(const_cast<char*>(assignment.c_str()));
  execvp(command[0].c_str(), argvOf(command).data());
  const int error = errno;
  [[maybe_unused]] const ssize_t written = write(failures, &error, sizeof error);
  _exit(127);
}

}  // namespace

int JobEnd::exitCode() const {
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

JobEnd runJob(const Words& command, const Words& assignments,
              const std::function<void(pid_t)>& onStart) {
  // Signals stay blocked until there is a job to forward them to. The job inherits the original
  // mask.
  const sigset_t signals = forwardedSignals();
  sigset_t mask;
  sigprocmask(SIG_BLOCK, &signals, &mask);
  // With SIGCHLD ignored, wait could not tell the job's exit code.
  const sighandler_t onChild = signal(SIGCHLD, SIG_DFL);
  int failures[2] = {-1, -1};
  const pid_t child = pipe2(failures, O_CLOEXEC) == 0 ? fork() : -1;
  int error = child < 0 ? errno : 0;
  if (child == 0) {
    // SIGKILL cannot be passed on.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGCHLD, onChild);
    sigprocmask(SIG_SETMASK, &mask, nullptr);
    becomeJob(command, assignments, failures[1]);
  }
  job = child;
  close(failures[1]);
  witness.start();
  struct sigaction onStop {};
  sigaction(SIGTSTP, nullptr, &onStop);
  mayStop = onStop.sa_handler != SIG_IGN;
  installForwarding(signals);
  sigprocmask(SIG_UNBLOCK, &signals, nullptr);
  [[maybe_unused]] const ssize_t told = read(failures[0], &error, sizeof error);
  close(failures[0]);
  if (error == 0 && onStart) onStart(child);
  // WNOWAIT keeps the job's pid reserved, so a forwarded signal cannot reach another process.
  siginfo_t ended{};
  while (child > 0 && waitid(P_PID, child, &ended, WEXITED | WNOWAIT) < 0 && errno == EINTR) {
  }
  job = 0;
  witness.stop();
  int status = 0;
  if (child > 0) waitpid(child, &status, 0);
  if (error != 0) throw UsageError("cannot run " + command[0] + ": " + strerror(error));
  return {status, lastEndingSignal};
}

void exitLike(const JobEnd& end) {
  if (WIFSIGNALED(end.status)) {
    // A core file of this process would replace the job's.
    prctl(PR_SET_DUMPABLE, 0);
    signal(WTERMSIG(end.status), SIG_DFL);
    raise(WTERMSIG(end.status));
  }
  exit(end.exitCode());
}

}  // namespace rankgauge::launcher
