package io.github.rankgauge.cli;

import io.github.rankgauge.launch.NativeLauncher;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The help and the usage errors of {@code probe}. The {@link NativeLauncher} does the work. */
@Command(
    name = "probe",
    description = "Print the shell lines that make later MPI jobs record into a folder.",
    footer = {
      "%nIn a batch script:",
      "  eval \"$(rankgauge probe results)\"",
      "  srun ./app",
      "  rankgauge report results"
    })
@SuppressWarnings("unused")
final class ProbeCommand extends Subcommand {

  @Parameters(
      paramLabel = "DIR",
      description = "The folder for run.json, which all nodes must see.")
  private Path output = Path.of("");

  @Mixin private ProbeOptions options = new ProbeOptions();

  @Override
  public Integer call() {
    throw CommandException.failed(
        NativeLauncher.takeOver(spec.root().commandLine().getParseResult().originalArgs()));
  }
}
