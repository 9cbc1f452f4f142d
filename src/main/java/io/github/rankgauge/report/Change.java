package io.github.rankgauge.report;

import io.github.rankgauge.metrics.Loss;
import io.github.rankgauge.metrics.Totals;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What changed in a region between two runs of equal size.
 *
 * @param from with {@code to}, the runs' places in their series
 */
record Change(int from, int to, Report before, Report after) {

  /** A time in both runs, in nanoseconds. */
  record Part(String id, String label, double before, double after) {
    double growth() {
      return after - before;
    }
  }

  Part elapsed() {
    return new Part(
        "elapsed",
        "Elapsed time",
        (double) totalsOf(before).elapsedTime(),
        (double) totalsOf(after).elapsedTime());
  }

  /** What the average CPU spent its time on, the largest change first. They add up to the whole. */
  List<Part> parts() {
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

  /** The time a rank of each MPI function, likewise. TALP's files have none to compare with. */
  List<Part> functions() {
    if (Stream.of(before, after)
        .anyMatch(report -> !report.run().origin().dlbVersion().isEmpty())) {
      return List.of();
    }
    Map<String, double[]> times = new TreeMap<>();
    List<Report> both = List.of(before, after);
    for (int side = 0; side < both.size(); side++) {
      double ranks = both.get(side).ranks();
      for (var function : Extremes.costliestFunctions(both.get(side))) {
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

  private static Totals totalsOf(Report report) {
    return report.result().totals();
  }
}
