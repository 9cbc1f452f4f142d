#include "launcher/commands.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "base/files.h"
#include "environment/probe_folder.h"
#include "environment/probe_variables.h"
#include "launcher/deadlock_watch.h"
#include "launcher/job_environment.h"
#include "launcher/job_process.h"
#include "launcher/run_folder.h"
#include "launcher/staged_probe.h"

namespace rankgauge::launcher {
namespace {

// The exit code with which `report-launch` says that the launch has left nothing.
constexpr int kFoundNoRun = 3;
// That of `run --stop-on-deadlock`, when it has ended the job.
constexpr int kDeadlocked = 3;

std::string shellWord(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

bool wasRemoved(const StagedProbe& probe) { return access(probe.folder().c_str(), F_OK) != 0; }

std::string whyNoRun(const StagedProbe& probe, const RunFolder& folder, const JobEnd& end) {
  const std::string nothing = "nothing was measured: ";
  if (const std::optional<std::string> cause = probe.mark(kCauseMark)) return nothing + *cause;
  if (wasRemoved(probe)) {
    return nothing + folder.path().string() + " was removed meanwhile, and the probe with it";
  }
  if (probe.mark(kStartedMark)) {
    return "the job started MPI, but ended with code " + std::to_string(end.exitCode()) +
           " and wrote no run";
  }
  if (probe.mark(kSubmittedMark)) {
    return "the batch job will record into " + folder.path().string() +
           "; when it has ended, see rankgauge report " + folder.path().string();
  }
  if (probe.mark(kLaunchedMark)) {
    return nothing +
           "the ranks never started MPI, or out of the probe's sight: MPI is linked statically, or "
           "a script or a container resets LD_PRELOAD";
  }
  return nothing + "the command never started MPI, unless it has reset LD_PRELOAD";
}

Words reportCommand(const Options& options) {
  Words words = {"report-launch"};
  if (options.machine) words.push_back("--machine=" + *options.machine);
  return words;
}

JobEnd runAndReport(const Options& options, const JobEnvironment& environment, const Java& java) {
  const RunFolder folder(options.output);
  StagedProbe probe(folder.path());
  DeadlockWatch watch(folder.path(), probe.launchId(), options.stopsOnDeadlock);
  JobEnd end = runJob(options.command, environment.assignments(folder.path(), probe.folder()),
                      [&watch](pid_t job) { watch.start(job); });
  const bool wasStopped = watch.finish();
  if (wasStopped) end.status = W_EXITCODE(kDeadlocked, 0);
  const bool mayStillRun = end.status == 0 && (!probe.mark(kStartedMark) ||
                                               !folder.jobFolders(probe.launchId()).empty());
  if (mayStillRun && !probe.mark(kSubmittedMark) && probe.isInUse()) {
    tell("the command has left processes running, whose jobs record into " +
         folder.path().string() + "; when they have ended, see rankgauge report " +
         folder.path().string());
    probe.keep();
    return end;
  }
  int reported = kFoundNoRun;
  if (probe.mark(kStartedMark) || wasRemoved(probe)) {
    Words words = reportCommand(options);
    words.insert(
        words.end(),
        {"--launch=" + probe.launchId(), "--signal=" + std::to_string(end.endingSignal),
         "--exit-code=" + std::to_string(end.exitCode()), "--folder=" + folder.path().string()});
    if (wasStopped) words.emplace_back("--stopped");
    reported = java.runAsChild(words, folder.path());
  }
  if (reported == kFoundNoRun) {
    tell(whyNoRun(probe, folder, end));
  } else if (reported != 0) {
    tell("no report, since Java failed; the run is kept for: rankgauge report " +
         folder.path().string());
  }
  if (end.status != 0 && options.libomp) {
    tell("if the job missed a GOMP_ or OMP_ symbol, libomp lacks it: leave out --libomp");
  }
  // Without its files, a process that starts later would fail.
  if (probe.mark(kSubmittedMark) || probe.isInUse()) {
    probe.keep();
  } else {
    folder.removeJobFolders(probe.launchId());
  }
  return end;
}

}  // namespace

int run(const Options& options, const Java& java) {
  const JobEnvironment environment(options);
  if (!StagedProbe::fitsFileSizeLimit()) {
    tell("not measured: the probe's files are larger than ulimit -f allows");
    exitLike(runJob(options.command, {}));
  }
  if (options.stopsOnDeadlock && strcasecmp(variable("RANKGAUGE_SNAPSHOTS").c_str(), "off") == 0)
    throw UsageError(
        "--stop-on-deadlock needs the watchers, which RANKGAUGE_SNAPSHOTS=off forbids");
  if (ranksOfLauncher() > 1 && (variable("OMPI_COMM_WORLD_RANK") + variable("PMI_RANK")) == "0") {
    tell("this 'rankgauge run' is one of " + std::to_string(ranksOfLauncher()) +
         " ranks, and each will report only itself. Put it before the launcher: rankgauge run -- "
         "mpirun ...");
  }
  // A wrong model is refused before the job, not after it.
  if (options.machine && java.runAsChild(reportCommand(options)) != 0) return 2;
  exitLike(runAndReport(options, environment, java));
}

int probe(const Options& options) {
  const JobEnvironment environment(options);
  const RunFolder folder(options.output);
  StagedProbe staged(folder.path());
  for (const std::string& assignment : environment.assignments(folder.path(), staged.folder())) {
    const size_t value = assignment.find('=') + 1;
    printf("export %s%s\n", assignment.substr(0, value).c_str(),
           shellWord(assignment.substr(value)).c_str());
  }
  staged.keep();
  return 0;
}

}  // namespace rankgauge::launcher
