package io.github.rankgauge.analysis;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.machine.Identity;
import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.machine.Table;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.run.CallGroup;
import io.github.rankgauge.run.Run;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** Compares a run with a model of its machine: memory bandwidth, and whether the model fits. */
final class ModelComparison {
  private static final String TRIAD = "stream.triad";

  private ModelComparison() {}

  /** Over all ranks, if the region has declared its bytes. */
  static OptionalDouble bytesPerSecond(Totals region) {
    return region.bytesMoved() > 0 && region.elapsedTime() > 0
        ? OptionalDouble.of(
            region.bytesMoved() * Units.NANOS_PER_SECOND / (double) region.elapsedTime())
        : OptionalDouble.empty();
  }

  /** That bandwidth over the triad's on as many nodes, at the largest size that was measured. */
  static OptionalDouble streamShare(Totals region, MachineModel machine) {
    if (!machine.has(TRIAD)) {
      return OptionalDouble.empty();
    }
    Table triad = machine.table(TRIAD);
    int ranksPerNode = machine.identity().ranksPerNode();
    double ranks =
        (double) (ranksPerNode > 0 ? ranksPerNode * region.numNodes() : region.numMpiRanks());
    double limit = ranks * triad.bytesPerSecond(triad.last().bytes());
    return bytesPerSecond(region).stream()
        .map(rate -> rate / limit)
        .filter(Double::isFinite)
        .findAny();
  }

  static List<Warning> warnings(AnalysisScope scope, MachineModel machine) {
    List<Warning> warnings = new ArrayList<>();
    otherMachine(scope.run(), machine.identity())
        .ifPresent(how -> warnings.add(new Warning("other-machine", how)));
    for (var warning : machine.warnings().entrySet()) {
      String message = "In the model: " + Printable.of(warning.getValue());
      warnings.add(new Warning("model-" + warning.getKey(), message));
    }
    Totals totals = scope.result().totals();
    List<String> missing = new ArrayList<>();
    if (totals.numNodes() > 1 && !machine.has("pingpong.remote")) {
      missing.add("pingpong.remote");
    } else if (totals.numMpiCalls() > 0
        && !machine.has("pingpong")
        && !machine.has("pingpong.remote")) {
      missing.add("pingpong");
    }
    boolean moves =
        scope.run().regions().values().stream().anyMatch(any -> any.totals().bytesMoved() > 0);
    if (moves && !machine.has(TRIAD)) {
      missing.add(TRIAD);
    }
    if (!missing.isEmpty()) {
      warnings.add(
          new Warning(
              "model-incomplete",
              "The model lacks %s. Run 'rankgauge bench' on the job's ranks and nodes."
                  .formatted(String.join(" and ", missing))));
    }
    Stream.concat(
            sizeOutsideTable(scope, machine).stream(),
            triadInCache(machine).filter(any -> moves).stream())
        .reduce((first, second) -> first + " " + second)
        .ifPresent(message -> warnings.add(new Warning("model-narrow", message)));
    long modelled = (long) machine.identity().ranksPerNode() * machine.identity().threads();
    long used = (totals.numCpus() + totals.numNodes() - 1) / Math.max(1, totals.numNodes());
    if (moves && machine.has(TRIAD) && modelled > 0 && modelled != used) {
      warnings.add(
          new Warning(
              "model-other-cores",
              "STREAM ran on %s of a node, and this job on %s."
                  .formatted(Units.count(modelled, "core"), used)));
    }
    return warnings;
  }

  /** A table of the full range extrapolates well enough beyond its ends. */
  private static Optional<String> sizeOutsideTable(AnalysisScope scope, MachineModel machine) {
    if (!machine.has("pingpong")) {
      return Optional.empty();
    }
    Table table = machine.table("pingpong");
    long first = table.points().get(0).bytes();
    long last = table.last().bytes();
    return scope.run().calls().values().stream()
        .flatMap(groups -> scope.within(groups).stream())
        .map(CallGroup::maxBytes)
        .filter(
            bytes ->
                bytes > 0
                    && ((first > 64 && bytes < first / 2) || (last < 1 << 20 && bytes > 2 * last)))
        .findFirst()
        .map(
            bytes ->
                "The run has messages of %s, far outside the model's %s to %s."
                    .formatted(
                        Units.bytes((double) bytes),
                        Units.bytes((double) first),
                        Units.bytes((double) last)));
  }

  private static Optional<String> triadInCache(MachineModel machine) {
    long cache = machine.identity().caches().values().stream().max(Long::compare).orElse(0L);
    if (!machine.has(TRIAD)) {
      return Optional.empty();
    }
    double bytes = (double) machine.table(TRIAD).last().bytes() * machine.identity().ranksPerNode();
    String message =
        "The model's triad never left the cache, so its bandwidth is not the memory's.";
    return bytes < (double) cache ? Optional.of(message) : Optional.empty();
  }

  private static Optional<String> otherMachine(Run run, Identity model) {
    String cpu = run.origin().cpu();
    if (!cpu.isEmpty() && !model.cpu().isEmpty() && !cpu.equals(model.cpu())) {
      return Optional.of(
          "The model is from another machine: its processor is %s, and the run's %s."
              .formatted(Printable.of(model.cpu()), Printable.of(cpu)));
    } else if (model.hosts().isEmpty()) {
      return Optional.of("The model does not say which machine it is from.");
    } else if (Collections.disjoint(new HashSet<>(run.hosts()), model.hosts())) {
      return Optional.of(
          "The model is from another machine, %s. It holds only if that is built like the run's."
              .formatted(Printable.of(model.hosts().get(0))));
    }
    return Optional.empty();
  }
}
