package io.github.rankgauge.analysis;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.internal.Scaling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * Words how the last of some compared runs differs from the first. Only the command uses it.
 *
 * @hidden
 */
public final class ComparisonSummary {
  /** A factor that keeps this much of its value limits nothing. */
  private static final double KEPT = 0.95;

  private static final double LEAST_CHANGE = 0.02;
  private static final int NAME_WIDTH = 50;

  private final RunComparison comparison;
  private final String region;
  private final int last;

  private record Drop(String factor, double before, double after) {
    double kept() {
      return after / before;
    }
  }

  private ComparisonSummary(RunComparison comparison, String region) {
    this.comparison = comparison;
    this.region = region;
    last = comparison.entries().size() - 1;
  }

  /** What limits the scaling or has changed most, and what grew. */
  public static String of(RunComparison comparison, String region, Growth growth) {
    ComparisonSummary summary = new ComparisonSummary(comparison, region);
    if (summary.last == 0) {
      return "One run has nothing to be compared with.";
    }
    for (int run : new int[] {0, summary.last}) {
      if (!comparison.entries().get(run).run().complete()) {
        return "Run ["
            + (run + 1)
            + "] did not end normally, so its times cannot tell what has changed.";
      }
    }
    String grown = grown(growth);
    return (comparison.scales() ? summary.scaling() : summary.change())
        + (grown.isEmpty() ? "." : "; time grew most in " + grown + ".");
  }

  private String scaling() {
    Metrics before = comparison.metrics(0, region);
    Metrics after = comparison.metrics(last, region);
    OptionalDouble gained = comparison.factor(Scaling.Factor.SPEEDUP, last, region);
    double ideal = comparison.idealSpeedup(last, region);
    String speedup =
        Units.format(
            "From %,d to %,d CPUs the speedup is %s of an ideal %.2f, and ",
            before.totals().numCpus(), after.totals().numCpus(), Units.efficiency(gained), ideal);
    if (gained.orElse(0) >= ideal) {
      return speedup + "nothing limits it yet";
    }
    return speedup
        + drops(before, after).stream()
            .filter(drop -> drop.kept() < KEPT)
            .min(Comparator.comparingDouble(Drop::kept))
            .map(
                drop ->
                    Units.format(
                        "%s limits it most, falling from %.2f to %.2f",
                        drop.factor, drop.before, drop.after))
            .orElse("no factor falls by as much as 5%");
  }

  private List<Drop> drops(Metrics before, Metrics after) {
    Map<String, Factor> factors = new LinkedHashMap<>();
    factors.put("load balance", Factor.MPI_LOAD_BALANCE);
    if (before.transferTime().isPresent() && after.transferTime().isPresent()) {
      factors.put(
          "serialization (ranks that are late in turn)", Factor.MPI_SERIALIZATION_EFFICIENCY);
      factors.put("the transfer of messages", Factor.MPI_TRANSFER_EFFICIENCY);
    } else {
      factors.put("communication efficiency", Factor.MPI_COMMUNICATION_EFFICIENCY);
    }
    factors.put("the threads' load balance", Factor.OMP_LOAD_BALANCE);
    factors.put("the threads' scheduling efficiency", Factor.OMP_SCHEDULING_EFFICIENCY);
    factors.put("coverage (code on one thread)", Factor.OMP_COVERAGE_EFFICIENCY);
    factors.put("offload efficiency (time in calls to the GPU)", Factor.DEVICE_OFFLOAD_EFFICIENCY);
    List<Drop> drops = new ArrayList<>();
    factors.forEach(
        (name, factor) ->
            after
                .get(factor)
                .ifPresent(
                    value -> drops.add(new Drop(name, before.get(factor).orElse(1), value))));
    comparison
        .factor(Scaling.Factor.COMPUTATION_SCALABILITY, last, region)
        .ifPresent(
            value ->
                drops.add(
                    new Drop("computation scalability (the same work takes longer)", 1, value)));
    return drops;
  }

  private String change() {
    Change change = comparison.change(0, last, region);
    Change.Part elapsed = change.elapsed();
    double share = elapsed.growth() / Math.max(1, elapsed.before());
    String run = "Run [" + (last + 1) + "] takes ";
    if (Math.abs(share) < LEAST_CHANGE) {
      return run + "as long as run [1], to within 2%";
    }
    return Units.format(
            "%s%s%s %s than run [1]",
            run,
            Units.time(Math.abs(elapsed.growth())),
            share > 1 ? "" : Units.format(" (%.0f%%)", 100 * Math.abs(share)),
            share < 0 ? "less" : "more")
        + change.parts().stream()
            .filter(part -> part.growth() * share > 0)
            .findFirst()
            .map(
                part ->
                    ", most of all through "
                        + Character.toLowerCase(part.label().charAt(0))
                        + part.label().substring(1)
                        + " ("
                        + Units.signedTime(part.growth())
                        + ")")
            .orElse("");
  }

  private static String grown(Growth growth) {
    // The wait says more than its function does.
    String wait = growth.waits().isEmpty() ? "" : growth.waits().get(0).name() + " ";
    List<Growth.Item> calls =
        growth.calls().stream().filter(call -> !wait.startsWith(call.name() + " ")).toList();
    List<String> parts =
        Stream.of(
                first(growth.regions(), "the region '%s' (%s)"),
                first(growth.waits(), "the wait in %s (about %s)"),
                first(growth.functions(), "the function %s (about %s)"),
                first(calls, "the calls of %s (%s)"))
            .flatMap(Optional::stream)
            .toList();
    int end = parts.size() - 1;
    return end < 1
        ? String.join("", parts)
        : String.join(", ", parts.subList(0, end)) + " and " + parts.get(end);
  }

  private static Optional<String> first(List<Growth.Item> items, String pattern) {
    return items.stream()
        .findFirst()
        .map(
            item ->
                Units.format(
                    pattern,
                    Printable.frame(item.name(), NAME_WIDTH),
                    Units.signedTime(item.excess())));
  }
}
