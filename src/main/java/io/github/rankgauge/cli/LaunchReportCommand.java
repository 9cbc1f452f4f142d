package io.github.rankgauge.cli;

import io.github.rankgauge.internal.Causes;
import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.monitor.internal.Run;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.report.ProfileText;
import io.github.rankgauge.report.Report;
import io.github.rankgauge.report.RunPage;
import io.github.rankgauge.report.TextReport;
import io.github.rankgauge.storage.UnreadableFileException;
import io.github.rankgauge.storage.WholeFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What the {@link Launcher} asks of Java after a job; with no folder, it checks the model. */
@Command(name = "report-launch", hidden = true)
final class LaunchReportCommand implements Callable<Integer> {
  /** The launcher knows better why. */
  private static final int FOUND_NO_RUN = 3;

  @Spec private CommandSpec spec;

  @Option(names = "--folder")
  private @Nullable Path folder;

  @Option(names = "--launch")
  private String launch = "";

  @Option(names = "--signal")
  private int signal;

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
    PrintWriter err = spec.commandLine().getErr();
    Launch jobs = new Launch(folder, launch);
    try {
      new Salvage(jobs).writeRuns(signal, err);
    } catch (IOException failure) {
      Main.tell(err, "cannot make a run of the job's snapshots: " + Causes.of(failure));
    }
    jobs.latestRun("spawned")
        .ifPresent(run -> Main.tell(err, "a spawned world has a run of its own: " + run.getKey()));
    Optional<Map.Entry<Path, Run>> latest = jobs.latestRun("run");
    latest.ifPresent(run -> report(run.getKey(), run.getValue(), machine, err));
    return latest.isPresent() ? ExitCode.OK : FOUND_NO_RUN;
  }

  private static void report(Path file, Run run, Optional<MachineModel> machine, PrintWriter err) {
    Optional<Profile> profile = RunsProfile.merge(file, run, err);
    Path page = file.resolveSibling("report.html");
    try {
      Report report = new Report(run, Model.HYBRID_V2, Run.GLOBAL, machine, profile);
      profile.ifPresent(merged -> err.print("\n" + new ProfileText(merged, 3).summary()));
      err.print("\n" + TextReport.of(report) + "\n");
      Main.tell(err, "saved " + file);
      if (profile.isPresent()) {
        Path named = file.endsWith("run.json") ? file.getParent() : RunsProfile.beside(file);
        Main.tell(err, "for the whole profile: rankgauge profile " + named);
      }
      String verb = Files.exists(page) ? "replaced " : "saved ";
      WholeFile.write(page, out -> RunPage.write(report, out));
      Main.tell(err, verb + page);
    } catch (UnreadableFileException failure) {
      Main.tell(err, "no report: " + failure.getMessage());
    } catch (IOException failure) {
      Main.tell(err, "cannot write " + page + ": " + Causes.of(failure));
    }
  }
}
