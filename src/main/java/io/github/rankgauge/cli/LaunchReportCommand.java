package io.github.rankgauge.cli;

import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.internal.IoErrors;
import io.github.rankgauge.launch.LaunchedJobs;
import io.github.rankgauge.launch.NativeLauncher;
import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.report.html.RunPage;
import io.github.rankgauge.report.text.ProfileText;
import io.github.rankgauge.report.text.TextReport;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.io.LaunchEnd;
import io.github.rankgauge.run.io.ProfileOfRun;
import io.github.rankgauge.storage.UnreadableFileException;
import io.github.rankgauge.storage.WholeFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/**
 * What the {@link NativeLauncher} asks of Java after a job; with no folder, it checks the model.
 */
@Command(name = "report-launch", hidden = true)
final class LaunchReportCommand extends Subcommand {
  /** The launcher then explains why. */
  private static final int FOUND_NO_RUN = 3;

  @Option(names = "--folder")
  private @Nullable Path folder;

  @Option(names = "--launch")
  private String launch = "";

  @Option(names = "--signal")
  private int signal;

  @Option(names = "--exit-code")
  private int exitCode;

  @Option(names = "--stopped")
  private boolean stopped;

  @Option(names = "--machine")
  private @Nullable Path machineFile;

  @Override
  public Integer call() throws IOException {
    Optional<MachineModel> machine =
        machineFile == null ? Optional.empty() : Optional.of(MachineModel.load(machineFile));
    if (folder == null) {
      return ExitCode.OK;
    } else if (!Files.isDirectory(folder)) {
      return FOUND_NO_RUN;
    }

    LaunchedJobs jobs = new LaunchedJobs(folder, launch);
    try {
      jobs.recoverRuns(new LaunchEnd(signal, exitCode, stopped));
    } catch (IOException failure) {
      tell("cannot make a run of the job's snapshots: " + IoErrors.of(failure));
    }
    jobs.latestRun("spawned")
        .ifPresent(run -> tell("a spawned world has a run of its own: " + run.getKey()));
    Optional<Map.Entry<Path, Run>> latest = jobs.latestRun("run");
    latest.ifPresent(run -> report(run.getKey(), run.getValue(), machine));
    return latest.isPresent() ? ExitCode.OK : FOUND_NO_RUN;
  }

  private void report(Path file, Run run, Optional<MachineModel> machine) {
    PrintWriter err = spec.commandLine().getErr();
    Optional<Profile> profile = ProfileOfRun.merge(file, run, this::warn);
    Path page = file.resolveSibling("report.html");
    try {
      Analysis analysis = Analysis.of(run, Model.HYBRID_V2, Run.GLOBAL, machine, profile);
      profile.map(ProfileText::hintFor).ifPresent(err::print);
      err.print("\n" + TextReport.of(analysis) + "\n");
      tell("saved " + file);
      if (profile.isPresent()) {
        Path named = file.endsWith("run.json") ? file.getParent() : ProfileOfRun.beside(file);
        tell("for the whole profile: rankgauge profile " + named);
      }
      String verb = Files.exists(page) ? "replaced " : "saved ";
      WholeFile.write(page, out -> RunPage.write(analysis, out));
      tell(verb + page);
    } catch (UnreadableFileException failure) {
      tell("no report: " + failure.getMessage());
    } catch (IOException failure) {
      tell("cannot write " + page + ": " + IoErrors.of(failure));
    }
  }
}
