package io.github.rankgauge.cli;

import io.github.rankgauge.environment.Environment;
import io.github.rankgauge.environment.EnvironmentGather;
import io.github.rankgauge.environment.EnvironmentJson;
import io.github.rankgauge.environment.Problem;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.report.html.EnvironmentPage;
import io.github.rankgauge.report.text.EnvironmentText;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "env",
    description =
        "Show how each rank is set up, and warn of what costs time: as text, json or html.",
    footer = "%nStart it as you start your job: mpirun -np 4 rankgauge env",
    sortOptions = false)
final class EnvCommand extends ParallelCommand {
  @Mixin
  private Output output = new Output(Output.Format.TEXT, Output.Format.JSON, Output.Format.HTML);

  @Option(names = "--strict", description = "Exit with 1 if there is a warning.")
  private boolean strict;

  @Option(
      names = "--ignore",
      paramLabel = "ID",
      split = ",",
      description = "Warnings that --strict lets pass, such as jvm-one-core for a native program.")
  private List<String> ignored = new ArrayList<>();

  @Override
  public Integer call() {
    leaveMpiAsInC();
    return runOnRanks();
  }

  @Override
  Optional<String> usageError(Comm world) {
    return output.obstacle().filter(reason -> world.rank() == 0);
  }

  @Override
  void work(Comm world) {
    Environment environment = EnvironmentGather.take(world, true).orElse(null);
    if (environment == null) {
      return;
    }
    output.write(out -> write(environment, out));
    List<String> ids =
        environment.problems().stream()
            .map(Problem::id)
            .filter(id -> !ignored.contains(id))
            .distinct()
            .toList();
    if (strict && !ids.isEmpty()) {
      throw CommandException.failed(
          "the set-up draws warnings; --ignore " + String.join(",", ids) + " lets them pass");
    }
  }

  private void write(Environment environment, Writer out) throws IOException {
    switch (output.format()) {
      case TEXT -> out.write(EnvironmentText.of(environment));
      case HTML -> EnvironmentPage.write(environment, out);
      default -> EnvironmentJson.FORMAT.write(out, EnvironmentJson.fieldsOf(environment));
    }
  }
}
