#include "launcher/job_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>

namespace rankgauge::launcher {
namespace {

std::atomic<pid_t> job;
std::atomic<int> lastEndingSignal;

sigset_t forwardedSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGABRT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM,
                           SIGURG, SIGXCPU, SIGWINCH, SIGPWR, SIGPIPE}) {
    sigaddset(&signals, signal);
  }
  for (int signal = SIGRTMIN; signal <= SIGRTMAX; ++signal) sigaddset(&signals, signal);
  return signals;
}

void forward(int signal, siginfo_t* info, void* /*context*/) {
  const int savedErrno = errno;
  if (signal == SIGHUP || signal == SIGINT || signal == SIGQUIT || signal == SIGTERM) {
    lastEndingSignal = signal;
  }
  // A terminal sends its keys' signals to the job itself, but a hang-up to the session's leader.
  const bool reachedJob = info->si_code == SI_KERNEL && signal != SIGALRM &&
                          (signal != SIGHUP || getsid(0) != getpid());
  // Read once: 0 would mean the whole process group.
  const pid_t target = job;
  if (target > 0 && !reachedJob) kill(target, signal);
  errno = savedErrno;
}

void installForwarding(const sigset_t& signals) {
  struct sigaction forwarding {};
  forwarding.sa_sigaction = forward;
  forwarding.sa_flags = SA_SIGINFO | SA_RESTART;
  for (int signal = 1; signal < NSIG; ++signal) {
    if (sigismember(&signals, signal) == 1) sigaction(signal, &forwarding, nullptr);
  }
}

// Tells through the pipe why it could not.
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

JobEnd runJob(const Words& command, const Words& assignments) {
  // Blocked until there is a job to pass them to, which inherits the settings from before.
  const sigset_t signals = forwardedSignals();
  sigset_t mask;
  sigprocmask(SIG_BLOCK, &signals, &mask);
  // With SIGCHLD ignored, wait could not tell the job's exit code.
  const sighandler_t onChild = signal(SIGCHLD, SIG_DFL);
  int failures[2] = {-1, -1};
  const pid_t child = pipe2(failures, O_CLOEXEC) == 0 ? fork() : -1;
  int error = child < 0 ? errno : 0;
  if (child == 0) {
    signal(SIGCHLD, onChild);
    sigprocmask(SIG_SETMASK, &mask, nullptr);
    becomeJob(command, assignments, failures[1]);
  }
  job = child;
  installForwarding(signals);
  sigprocmask(SIG_UNBLOCK, &signals, nullptr);
  close(failures[1]);
  [[maybe_unused]] const ssize_t told = read(failures[0], &error, sizeof error);
  close(failures[0]);
  // The job's id stays its own until it is reaped, so no signal can go astray.
  siginfo_t ended{};
  while (child > 0 && waitid(P_PID, child, &ended, WEXITED | WNOWAIT) < 0 && errno == EINTR) {
  }
  job = 0;
  int status = 0;
  if (child > 0) waitpid(child, &status, 0);
  if (error != 0) throw UsageError("cannot run " + command[0] + ": " + strerror(error));
  return {status, lastEndingSignal};
}

void endLike(const JobEnd& end) {
  if (WIFSIGNALED(end.status)) {
    // A core file of this process would replace the job's.
    prctl(PR_SET_DUMPABLE, 0);
    signal(WTERMSIG(end.status), SIG_DFL);
    raise(WTERMSIG(end.status));
  }
  exit(end.exitCode());
}

}  // namespace rankgauge::launcher
