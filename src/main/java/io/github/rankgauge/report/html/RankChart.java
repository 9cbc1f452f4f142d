package io.github.rankgauge.report.html;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.run.RankTable;
import io.github.rankgauge.run.RegionResult;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Where each rank's time goes. Among many, each range of ranks shows its two extremes. */
final class RankChart {
  private static final int MOST_COLUMNS = 200;
  private static final List<String> PARTS =
      List.of(
          "computing",
          "MPI",
          "idle threads",
          "garbage collection",
          "descheduled",
          "CUDA calls",
          "ended earlier");

  private RankChart() {}

  static String markup(RegionResult region) {
    RankTable ranks = region.ranks();
    if (ranks.rows() <= MOST_COLUMNS) {
      return chart("The mean thread of each rank", region, 1, Comparator.naturalOrder());
    }
    double[] work = region.workPerCpu();
    Comparator<Integer> byWork = Comparator.comparingDouble(row -> work[row]);
    int each = (ranks.rows() - 1) / MOST_COLUMNS + 1;
    return chart(Units.format("The busiest of each %,d ranks", each), region, each, byWork)
        + chart(
            Units.format("The idlest of each %,d ranks", each), region, each, byWork.reversed());
  }

  /** Of each so many rows, the last in an order. */
  private static String chart(
      String title, RegionResult region, int each, Comparator<Integer> order) {
    RankTable ranks = region.ranks();
    StackedBarChart chart = new StackedBarChart(title, PARTS);
    for (int first = 0; first < ranks.rows(); first += each) {
      int row =
          IntStream.range(first, Math.min(first + each, ranks.rows()))
              .boxed()
              .max(order)
              .orElseThrow();
      chart.add(
          Integer.toString(ranks.rankAt(first)), "Rank " + ranks.rankAt(row), partsOf(region, row));
    }
    return chart.markup();
  }

  private static double[] partsOf(RegionResult region, int row) {
    ToDoubleFunction<String> perCpu = key -> region.ranks().perCpu(key, row);
    double useful = perCpu.applyAsDouble("usefulTime");
    double pauses = Math.min(useful, (double) region.ranks().column("gcTime")[row]);
    double descheduled = Math.min(useful - pauses, perCpu.applyAsDouble("descheduledTime"));
    double idleInMpi = perCpu.applyAsDouble("mpiWorkerIdleTime");
    double idle =
        Stream.of("ompLoadImbalanceTime", "ompSchedulingTime", "ompOutsideParallelTime")
            .mapToDouble(perCpu)
            .sum();
    return new double[] {
      useful - pauses - descheduled,
      perCpu.applyAsDouble("mpiTime") + idleInMpi,
      idle - idleInMpi,
      pauses,
      descheduled,
      perCpu.applyAsDouble("gpuRuntimeTime"),
      region.idleTimeAt(row)
    };
  }
}
