package io.github.rankgauge.report;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.monitor.internal.RankTable;
import io.github.rankgauge.monitor.internal.RegionResult;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Where each rank's time goes. Among many, a column shows the busiest rank of its range. */
final class RankChart {
  private static final int MOST_COLUMNS = 200;
  private static final List<String> PARTS =
      List.of(
          "useful",
          "MPI",
          "idle threads",
          "garbage collection",
          "descheduled",
          "CUDA calls",
          "ended earlier");

  private RankChart() {}

  static String markup(RegionResult region) {
    RankTable ranks = region.ranks();
    double[] work = Extremes.workPerCpu(region);
    int each = (ranks.rows() - 1) / MOST_COLUMNS + 1;
    Stacks chart =
        new Stacks(
            each == 1 ? "By rank" : Units.format("The busiest of each %,d ranks", each), PARTS);
    for (int first = 0; first < ranks.rows(); first += each) {
      int row =
          IntStream.range(first, Math.min(first + each, ranks.rows()))
              .boxed()
              .max(Comparator.comparingDouble(any -> work[any]))
              .orElseThrow();
      ToDoubleFunction<String> perCpu =
          key -> (double) ranks.column(key)[row] / (double) ranks.column("numCpus")[row];
      double useful = perCpu.applyAsDouble("usefulTime");
      double pauses = Math.min(useful, (double) ranks.column("gcTime")[row]);
      double descheduled = Math.min(useful - pauses, perCpu.applyAsDouble("descheduledTime"));
      double mpi = perCpu.applyAsDouble("mpiTime") + perCpu.applyAsDouble("mpiWorkerIdleTime");
      double cuda = perCpu.applyAsDouble("gpuRuntimeTime");
      double idle =
          Stream.of("ompLoadImbalanceTime", "ompSchedulingTime", "ompOutsideParallelTime")
                  .mapToDouble(perCpu)
                  .sum()
              - perCpu.applyAsDouble("mpiWorkerIdleTime");
      chart.add(
          Integer.toString(ranks.rankAt(first)),
          "Rank " + ranks.rankAt(row),
          useful - pauses - descheduled,
          mpi,
          idle,
          pauses,
          descheduled,
          cuda,
          region.idleTimeAt(row));
    }
    return chart.markup();
  }
}
