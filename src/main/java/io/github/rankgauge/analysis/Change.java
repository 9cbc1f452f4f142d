package io.github.rankgauge.analysis;

import io.github.rankgauge.metrics.Loss;
import io.github.rankgauge.metrics.Totals;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
  /** A time in both runs, in nanoseconds. */
  public record Part(String id, String label, double before, double after) {
    /** Negative if it has shrunk. */
    public double growth() {
      return after - before;
    }
  }

  static Change between(int from, int to, AnalysisScope before, AnalysisScope after) {
    Part elapsed =
        new Part(
            "elapsed",
            "Elapsed time",
            (double) totalsOf(before).elapsedTime(),
            (double) totalsOf(after).elapsedTime());
    return new Change(
        from, to, after.region(), elapsed, partsOf(before, after), functionsOf(before, after));
  }

  private static List<Part> partsOf(AnalysisScope before, AnalysisScope after) {
    List<Part> parts = new ArrayList<>();
    parts.add(
        new Part(
            "useful",
            "Useful work",
            Losses.usefulPerCpu(before.metrics()),
            Losses.usefulPerCpu(after.metrics())));
    for (Loss.Cause cause : Loss.Cause.values()) {
      parts.add(
          new Part(
              Finding.idOf(cause),
              Losses.subjectOf(cause),
              Losses.to(cause, before.metrics()),
              Losses.to(cause, after.metrics())));
    }
    return largestFirst(parts.stream());
  }

  private static List<Part> functionsOf(AnalysisScope before, AnalysisScope after) {
    if (Stream.of(before, after).anyMatch(scope -> !scope.run().origin().dlbVersion().isEmpty())) {
      return List.of();
    }
    Map<String, double[]> times = new TreeMap<>();
    List<AnalysisScope> both = List.of(before, after);
    for (int side = 0; side < both.size(); side++) {
      double ranks = both.get(side).ranks();
      for (var function : both.get(side).functions()) {
        times.computeIfAbsent(function.getKey(), name -> new double[2])[side] =
            function.getValue().time() / ranks;
      }
    }
    return largestFirst(
        times.entrySet().stream()
            .map(
                time ->
                    new Part(
                        time.getKey(), time.getKey(), time.getValue()[0], time.getValue()[1])));
  }

  private static List<Part> largestFirst(Stream<Part> parts) {
    return parts
        .filter(part -> part.before() > 0 || part.after() > 0)
        .sorted(Comparator.comparingDouble(part -> -Math.abs(part.growth())))
        .toList();
  }

  private static Totals totalsOf(AnalysisScope scope) {
    return scope.result().totals();
  }
}
