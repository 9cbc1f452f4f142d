package io.github.rankgauge.cli;

import io.github.rankgauge.internal.Causes;
import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.monitor.internal.Run;
import io.github.rankgauge.monitor.internal.RunFile;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.NativeLibraries;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "run",
    description = {
      "Measure an unmodified MPI job, and print its report to standard error.",
      "The job keeps its input, output, signals and exit code."
    },
    footer = "%nExample: rankgauge run -- mpirun -np 4 ./app input.dat",
    showEndOfOptionsDelimiterInUsageHelp = true)
final class RunCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "DIR",
      description =
          "The folder for run.json and report.html, which all nodes must see. Default: a new rankgauge-DATE-TIME here.")
  private @Nullable Path output;

  @Option(
      names = "--machine",
      paramLabel = "FILE",
      description = "A model from rankgauge bench, to hold the run against.")
  private @Nullable Path machineFile;

  @Mixin private ProbeOptions options = new ProbeOptions();

  @Parameters(arity = "1..*", paramLabel = "COMMAND", description = "What starts the job.")
  private List<String> command = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    NativeLibraries.loadCore();
    PrintWriter err = spec.commandLine().getErr();
    Optional<MachineModel> machine =
        machineFile == null ? Optional.empty() : Optional.of(MachineModel.load(machineFile));
    try (RunFolder folder = RunFolder.prepare(output)) {
      Salvage salvage = new Salvage(folder.path());
      int exitCode = runMeasured(folder.path(), err);
      boolean salvaged = salvaged(salvage, folder, err);
      Boot.releaseSignals();
      if (!salvaged && folder.hasUnfinishedJob()) {
        Main.tell(
            err, "the job started MPI, but ended with code " + exitCode + " and wrote no run");
      } else if (!folder.hasNewRun()) {
        Main.tell(
            err,
            "nothing was measured: the command never started MPI, or out of the probe's sight (static linking, its own LD_PRELOAD)");
      }
      if (folder.hasNewRun()) {
        report(folder.path(), machine, err);
      }
      if (exitCode != 0 && options.replacesLibgomp()) {
        Main.tell(
            err, "if the job missed a GOMP_ or OMP_ symbol, libomp lacks it: leave out --libomp");
      }
      return exitCode;
    }
  }

  private int runMeasured(Path folder, PrintWriter err) {
    try (StagedProbe probe = StagedProbe.forRunIn(folder, options, err)) {
      boolean hasOwnList = command.stream().anyMatch(word -> word.contains("mca_base_env_list"));
      probe
          .environment(!hasOwnList)
          .forEach((name, value) -> Boot.setEnvironment(name, value, true));
      byte[] arguments = RawArguments.of(command);
      int result = Boot.runCommand(arguments, arguments.length);
      if (result < 0) {
        throw CommandException.wrongUsage(
            "cannot run " + command.get(0) + ": " + Boot.errorText(-result));
      }
      return result;
    } catch (IOException failure) {
      throw CommandException.wrongUsage("cannot read the command line: " + Causes.of(failure));
    }
  }

  // Whatever goes wrong in these two, the exit code stays the job's.
  private static boolean salvaged(Salvage salvage, RunFolder folder, PrintWriter err) {
    try {
      return salvage.writeRuns(folder.hasUnfinishedJob(), Boot.endingSignal(), err);
    } catch (IOException failure) {
      Main.tell(err, "cannot make a run of the job's snapshots: " + Causes.of(failure));
      return false;
    }
  }

  private static void report(Path folder, Optional<MachineModel> machine, PrintWriter err) {
    Optional<Profile> profile = RunsProfile.merge(folder, err);
    Path page = folder.resolve("report.html");
    try {
      Report report =
          new Report(RunFile.read(folder), Model.HYBRID_V2, Run.GLOBAL, machine, profile);
      profile.ifPresent(merged -> err.print("\n" + new ProfileText(merged, 3).summary()));
      err.print("\n" + TextReport.of(report) + "\n");
      Main.tell(err, "saved " + RunFile.locate(folder));
      profile.ifPresent(
          merged -> Main.tell(err, "for the whole profile: rankgauge profile " + folder));
      String verb = Files.exists(page) ? "replaced " : "saved ";
      WholeFile.write(page, out -> RunPage.write(report, out));
      Main.tell(err, verb + page);
    } catch (UnreadableFileException | OutOfMemoryError failure) {
      Main.tell(err, "no report: " + failure.getMessage());
    } catch (IOException failure) {
      Main.tell(err, "cannot write " + page + ": " + Causes.of(failure));
    }
  }
}
