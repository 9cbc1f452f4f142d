package io.github.rankgauge.analysis;

import io.github.rankgauge.metrics.Loss;
import io.github.rankgauge.metrics.Metrics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What changed in a region between two runs of equal size. Only the command uses it.
 *
 * @param from with {@code to}, the runs' places in their comparison
 * @param parts what the average CPU spent its time on, the largest change first; they add up to
 *     {@code elapsed}
 * @param functions a rank's time in each MPI function, likewise; empty if a run is TALP's
 * @hidden
 */
public record Change(
    int from, int to, String region, Part elapsed, List<Part> parts, List<Part> functions) {
  /**
   * A time in both runs, in nanoseconds.
   *
   * @hidden
   */
  public record Part(String id, String label, double before, double after) {
    /** Negative if it has shrunk. */
    public double growth() {
      return after - before;
    }
  }

  static Change between(int from, int to, AnalysisScope before, AnalysisScope after) {
    Part elapsed = new Part("elapsed", "Elapsed time", elapsedOf(before), elapsedOf(after));
    return new Change(
        from,
        to,
        after.region(),
        elapsed,
        partsOf(before.metrics(), after.metrics()),
        functionsOf(before, after));
  }

  private static List<Part> partsOf(Metrics before, Metrics after) {
    List<Part> parts = new ArrayList<>();
    parts.add(
        new Part("useful", "Useful work", Losses.usefulPerCpu(before), Losses.usefulPerCpu(after)));
    for (Loss.Cause cause : Loss.Cause.values()) {
      parts.add(
          new Part(
              Finding.idOf(cause),
              Losses.subjectOf(cause),
              Losses.to(cause, before),
              Losses.to(cause, after)));
    }
    return largestFirst(parts.stream());
  }

  private static List<Part> functionsOf(AnalysisScope before, AnalysisScope after) {
    Map<String, Double> old = timePerRank(before).orElse(null);
    Map<String, Double> now = timePerRank(after).orElse(null);
    if (old == null || now == null) {
      return List.of();
    }
    return largestFirst(
        Stream.concat(old.keySet().stream(), now.keySet().stream())
            .distinct()
            .sorted()
            .map(
                name ->
                    new Part(
                        name, name, old.getOrDefault(name, 0.0), now.getOrDefault(name, 0.0))));
  }

  /** By MPI function; empty for a run of TALP, which has not recorded them. */
  static Optional<Map<String, Double>> timePerRank(AnalysisScope scope) {
    return scope.run().origin().dlbVersion().isEmpty()
        ? Optional.of(
            scope.functions().stream()
                .collect(
                    Collectors.toMap(
                        Map.Entry::getKey, one -> one.getValue().time() / scope.ranks())))
        : Optional.empty();
  }

  private static List<Part> largestFirst(Stream<Part> parts) {
    return parts
        .filter(part -> part.before() > 0 || part.after() > 0)
        .sorted(Comparator.comparingDouble(part -> -Math.abs(part.growth())))
        .toList();
  }

  private static double elapsedOf(AnalysisScope scope) {
    return (double) scope.result().totals().elapsedTime();
  }
}
