package io.github.rankgauge.cli;

import io.github.rankgauge.collectives.Collectives;
import io.github.rankgauge.collectives.Operation;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.mpi.Comm;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "collectives",
    description = "List the collectives' algorithms and settings, and what these ranks would run.",
    footer = {"%nExample:", "  mpirun -np 4 rankgauge collectives --sizes 8,1M"})
final class CollectivesCommand extends ParallelCommand {
  @Option(
      names = "--sizes",
      paramLabel = "SIZE",
      split = ",",
      defaultValue = "8,4K,1M",
      converter = SizeParser.class,
      description = "Of the buffer, or of the mean block. Default: ${DEFAULT-VALUE}.")
  private List<Long> sizes = new ArrayList<>();

  @Override
  public Integer call() {
    return runOnRanks();
  }

  @Override
  void work(Comm world) {
    try (Collectives fast = collectivesOn(world)) {
      if (world.rank() == 0) {
        Arrays.stream(Operation.values()).forEach(operation -> describe(fast, operation));
      }
    }
  }

  private void describe(Collectives fast, Operation operation) {
    PrintWriter out = spec.commandLine().getOut();
    out.println(
        operation.algorithms().stream()
            .map(any -> any.id() + " " + any)
            .collect(Collectors.joining(", ", operation + ": ", "")));
    fast.parameters(operation)
        .forEach(
            (name, value) -> out.println("  rankgauge." + operation + "." + name + " = " + value));
    for (long bytes : operation == Operation.BARRIER ? List.of(0L) : sizes) {
      out.println(
          Units.format("  %9s  %s", Units.bytes((double) bytes), fast.explain(operation, bytes)));
    }
  }
}
