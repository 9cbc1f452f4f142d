package io.github.rankgauge.cli;

import io.github.rankgauge.internal.Shell;
import io.github.rankgauge.natives.NativeLibraries;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "probe",
    description = "Print the shell lines that make later MPI jobs record into a folder.",
    footer = {
      "%nIn a batch script:",
      "  eval \"$(rankgauge probe results)\"",
      "  srun ./app",
      "  rankgauge report results"
    })
final class ProbeCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "DIR",
      description = "The folder for run.json, which all nodes must see.")
  private Path output = Path.of("");

  @Mixin private ProbeOptions options = new ProbeOptions();

  @Override
  public Integer call() {
    NativeLibraries.loadCore();
    try (RunFolder folder = RunFolder.prepare(output)) {
      StagedProbe probe = StagedProbe.forRunIn(folder.path(), options, spec.commandLine().getErr());
      PrintWriter out = spec.commandLine().getOut();
      for (Map.Entry<String, String> variable : probe.environment(true).entrySet()) {
        out.println("export " + variable.getKey() + "=" + Shell.quoted(variable.getValue()));
      }
      out.flush();
      return ExitCode.OK;
    }
  }
}
