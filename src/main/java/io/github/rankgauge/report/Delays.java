package io.github.rankgauge.report;

import io.github.rankgauge.monitor.internal.RankTable;
import io.github.rankgauge.monitor.internal.RegionResult;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Time that counts as useful though the program did not run: the collector's pauses, and having no
 * CPU. Taking it out of each rank's work tells how much sooner the busiest rank would be done, and
 * how much of the imbalance remains. Times are nanoseconds per CPU.
 */
final class Delays {
  /** From this share of a rank's useful time on, its CPU time is well under it. */
  private static final double DESCHEDULED_SHARE = 0.2;

  private final RegionResult region;
  private final RankTable ranks;
  private double[] work;
  private final Optional<Delay> collector;
  private final Optional<Delay> descheduling;

  /**
   * One cause.
   *
   * @param rank the busiest with it
   * @param own that rank's time lost to it
   * @param gain by how much the region would be shorter without it
   * @param imbalance the part of the gain in which the other ranks wait
   */
  record Delay(int rank, double own, double gain, double imbalance) {}

  Delays(RegionResult region) {
    this.region = region;
    ranks = region.ranks();
    work = Extremes.workPerCpu(region);
    double[] pauses = Arrays.stream(ranks.column("gcTime")).asDoubleStream().toArray();
    collector = remove(pauses, pauses);
    // Ranks that all sleep through their work are uneven, and none of them is at a disadvantage.
    double usual = rows().mapToDouble(this::descheduledShare).min().orElse(0);
    descheduling =
        remove(
            rows().mapToDouble(row -> beyond(usual, row)).toArray(),
            rows().mapToDouble(row -> perCpu("descheduledTime", row)).toArray());
  }

  Optional<Delay> collector() {
    return collector;
  }

  Optional<Delay> descheduling() {
    return descheduling;
  }

  /** The rank that works longest without these delays. */
  Optional<Integer> busiestRank() {
    return busiestRow().map(ranks::rankAt);
  }

  /** The row with the most time off its CPU, if that matters, however the other ranks fare. */
  Optional<Integer> mostDescheduledRow() {
    return rows()
        .filter(row -> descheduledShare(row) >= DESCHEDULED_SHARE)
        .filter(row -> matters(perCpu("descheduledTime", row)))
        .boxed()
        .max(Comparator.comparingDouble(row -> perCpu("descheduledTime", row)));
  }

  double perCpu(String key, int row) {
    return (double) ranks.column(key)[row] / (double) ranks.column("numCpus")[row];
  }

  private Optional<Delay> remove(double[] delay, double[] shown) {
    double[] without = rows().mapToDouble(row -> Math.max(work[row] - delay[row], 0)).toArray();
    double gain = max(work) - max(without);
    if (!matters(gain)) {
      return Optional.empty();
    }
    int row = busiestRow().orElseThrow();
    double imbalance = gain - (mean(work) - mean(without));
    work = without;
    return Optional.of(new Delay(ranks.rankAt(row), shown[row], gain, imbalance));
  }

  private Optional<Integer> busiestRow() {
    return rows().boxed().max(Comparator.comparingDouble(row -> work[row]));
  }

  private double beyond(double usualShare, int row) {
    double share = descheduledShare(row) - usualShare;
    return share >= DESCHEDULED_SHARE ? share * perCpu("usefulTime", row) : 0;
  }

  private double descheduledShare(int row) {
    return perCpu("descheduledTime", row) / Math.max(perCpu("usefulTime", row), 1);
  }

  private boolean matters(double nanos) {
    return nanos > Finding.NEGLIGIBLE_SHARE * (double) region.totals().elapsedTime();
  }

  private IntStream rows() {
    return IntStream.range(0, ranks.rows());
  }

  private double mean(double[] values) {
    long[] cpus = ranks.column("numCpus");
    return rows().mapToDouble(row -> values[row] * (double) cpus[row]).sum()
        / Arrays.stream(cpus).asDoubleStream().sum();
  }

  private static double max(double[] values) {
    return Arrays.stream(values).max().orElse(0);
  }
}
