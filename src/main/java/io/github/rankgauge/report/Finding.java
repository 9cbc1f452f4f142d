package io.github.rankgauge.report;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Loss;
import io.github.rankgauge.monitor.internal.CallGroup;
import io.github.rankgauge.monitor.internal.Run;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A loss, told in one sentence.
 *
 * @param seconds how much of the elapsed time it took
 */
record Finding(String id, double seconds, String message) {
  private static final double NANOS_PER_SECOND = 1e9;
  static final double NEGLIGIBLE_SHARE = 0.02;

  /** The losses that matter, the largest first. */
  static List<Finding> in(Report report) {
    return report.metrics().losses().stream()
        .filter(loss -> shareOf(loss, report) >= NEGLIGIBLE_SHARE)
        .map(loss -> new Finding(idOf(loss), loss.seconds(), tell(loss, report, "costs")))
        .toList();
  }

  /** What costs most. */
  static String verdict(Report report) {
    if (report.metrics().parallelEfficiency().isEmpty()) {
      return "No time was measured, so there is nothing to judge.";
    }
    return in(report).isEmpty()
        ? "Almost no time is lost: nothing costs as much as 2% of it."
        : tell(report.metrics().losses().get(0), report, "costs most,");
  }

  private static String idOf(Loss loss) {
    return loss.cause().name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static double shareOf(Loss loss, Report report) {
    return loss.seconds() * NANOS_PER_SECOND / (double) report.result().totals().elapsedTime();
  }

  private static String tell(Loss loss, Report report, String costs) {
    String pattern =
        switch (loss.cause()) {
          case UNEVEN_WORK -> "Uneven work %s: the other ranks wait for %3$s.";
          case COMMUNICATION ->
              "Communication %s: even the busiest rank spends that long in MPI%2$s.";
          case UNEVEN_THREADS -> "Uneven work among threads %s: they wait for each other.";
          case THREAD_SCHEDULING ->
              "Scheduling threads %s: parallel sections take long to start and end.";
          case SERIAL_SECTION -> "Serial code %s: workers idle while one thread computes.";
          case GPU_RUNTIME -> "Waiting for the GPU %s: the host spends that long in CUDA calls.";
        };
    String amount =
        Units.format(
            "%s %s (%.0f%% of the %s)",
            costs,
            Units.time(loss.seconds() * NANOS_PER_SECOND),
            100 * shareOf(loss, report),
            report.region().equals(Run.GLOBAL) ? "run" : "region");
    List<Map.Entry<String, CallGroup.Sums>> functions = Extremes.costliestFunctions(report);
    // The list lacks the calls of inner regions, and one of those may have taken longer.
    double unlisted = report.result().totals().mpiTime() - Extremes.timeOf(functions);
    String function =
        functions.stream()
            .findFirst()
            .filter(costliest -> costliest.getValue().time() >= unlisted)
            .map(costliest -> ", and " + Texts.printable(costliest.getKey()) + " takes longest")
            .orElse("");
    String rank =
        Extremes.rowsByWork(report.result()).stream()
            .findFirst()
            .map(row -> "rank " + report.result().rankAt(row))
            .orElse("the busiest");
    return Units.format(pattern, amount, function, rank);
  }
}
