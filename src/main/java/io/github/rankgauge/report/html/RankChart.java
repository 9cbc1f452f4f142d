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
  private static final List<Series> PARTS =
      List.of(
          Colour.COMPUTING.named("computing", "the program's own code"),
          Colour.FILES.named("file I/O", "reading and writing files outside MPI"),
          Colour.ALL_MPI.named("MPI", "waiting for other ranks, and moving messages"),
          Colour.IDLE_THREADS.named("idle threads", "threads without work"),
          Colour.COLLECTOR.named("garbage collection", "Java stops the program to free memory"),
          Colour.NO_CPU.named("off the CPU", "the rank sleeps, or another process has its core"),
          Colour.GPU.named("CUDA calls", "starting work on a GPU, or waiting for it"),
          Colour.ENDED.named("ended earlier", "the rank is done, and others are not"));

  private RankChart() {}

  static String markup(RegionResult region) {
    RankTable ranks = region.ranks();
    if (ranks.rows() <= MOST_COLUMNS) {
      return chart("Time, by rank", region, 1, Comparator.naturalOrder());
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
    double files = Math.min(useful - pauses, perCpu.applyAsDouble("fileTime"));
    // A rank that blocks on a file is off its CPU too.
    double descheduled =
        Math.min(
            useful - pauses - files, Math.max(0, perCpu.applyAsDouble("descheduledTime") - files));
    double idleInMpi = perCpu.applyAsDouble("mpiWorkerIdleTime");
    double idle =
        Stream.of("ompLoadImbalanceTime", "ompSchedulingTime", "ompOutsideParallelTime")
            .mapToDouble(perCpu)
            .sum();
    return new double[] {
      useful - pauses - files - descheduled,
      files,
      perCpu.applyAsDouble("mpiTime") + idleInMpi,
      idle - idleInMpi,
      pauses,
      descheduled,
      perCpu.applyAsDouble("gpuRuntimeTime"),
      region.idleTimeAt(row)
    };
  }
}
