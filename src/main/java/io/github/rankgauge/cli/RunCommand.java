package io.github.rankgauge.cli;

import io.github.rankgauge.launch.NativeLauncher;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The help and the usage errors of {@code run}. The {@link NativeLauncher} does the work. */
@Command(
    name = "run",
    description = {
      "Measure an unmodified MPI job, and print its report to standard error.",
      "The job keeps its input, output, signals and exit code."
    },
    footer = "%nExample: rankgauge run -- mpirun -np 4 ./app input.dat",
    showEndOfOptionsDelimiterInUsageHelp = true)
@SuppressWarnings("unused")
final class RunCommand extends Subcommand {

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

  @Option(
      names = "--stop-on-deadlock",
      description = "End the job once it is proved to be deadlocked, and exit with 3.")
  private boolean stopOnDeadlock;

  @Mixin private ProbeOptions options = new ProbeOptions();

  @Parameters(arity = "1..*", paramLabel = "COMMAND", description = "What starts the job.")
  private List<String> command = new ArrayList<>();

  @Override
  public Integer call() {
    throw CommandException.failed(
        NativeLauncher.takeOver(spec.root().commandLine().getParseResult().originalArgs()));
  }
}
