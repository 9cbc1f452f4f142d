package io.github.rankgauge.analysis;

import io.github.rankgauge.environment.Problem;
import io.github.rankgauge.run.RankTable;
import io.github.rankgauge.run.RegionResult;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Time that counts as useful though the program did not compute: files, the collector's pauses, and
 * a slow or shared CPU. Taking it out of each rank's work tells how much sooner the busiest rank
 * would be done, and how much of the imbalance remains. Times are nanoseconds per CPU.
 */
final class Delays {
  /** From this share of a rank's useful time on, its CPU time is well under it. */
  private static final double DESCHEDULED_SHARE = 0.2;

  private static final double SLOW_CLOCK = 0.85;

  private final double fastestClock;
  private final boolean lacksCores;
  private final RegionResult region;
  private final RankTable ranks;
  private final double[] useful;
  private final double[] descheduled;
  private final double[] pauses;
  private final double[] cycles;
  private double[] work;
  private final Optional<Delay> files;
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

  Delays(AnalysisScope scope) {
    region = scope.result();
    ranks = region.ranks();
    work = region.workPerCpu();
    useful = ranks.perCpu("usefulTime");
    double[] inFiles = ranks.perCpu("fileTime");
    double[] offCpu = ranks.perCpu("descheduledTime");
    descheduled = rows().mapToDouble(row -> Math.max(0, offCpu[row] - inFiles[row])).toArray();
    files = remove(inFiles, inFiles);
    cycles = ranks.perCpu("cycles");
    pauses = Arrays.stream(ranks.column("gcTime")).asDoubleStream().toArray();
    collector = remove(pauses, pauses);
    fastestClock = rows().mapToDouble(this::clockAt).max().orElse(0);
    // If all ranks sleep through their work, that is plain imbalance and no delay.
    // Too few cores are a delay, even if all ranks suffer equally.
    // Older runs cannot tell whether a rank had no core or slept.
    double[] starved =
        scope.run().states().ranks().isEmpty() ? useful : ranks.perCpu("preemptedTime");
    lacksCores = mean(starved) >= DESCHEDULED_SHARE * mean(useful);
    Set<Integer> sharing =
        Stream.of(Problem.SHARED_CPU, Problem.OVERSUBSCRIBED)
            .flatMap(id -> scope.run().environment().problem(id).stream())
            .flatMap(problem -> problem.ranks().stream().boxed())
            .collect(Collectors.toSet());
    double usual = rows().mapToDouble(this::descheduledShare).min().orElse(0);
    descheduling =
        remove(
            rows()
                .mapToDouble(
                    row ->
                        beyond(lacksCores(sharing, starved, row) ? 0 : usual, row)
                            + (1 - clockShareAt(row).orElse(1)) * runningTime(row))
                .toArray(),
            descheduled);
  }

  /** A rank's clock over the fastest rank's, if a slow clock is what delays it. */
  OptionalDouble clockShareOf(int rank) {
    int row = rows().filter(any -> ranks.rankAt(any) == rank).findAny().orElseThrow();
    return descheduledShare(row) >= DESCHEDULED_SHARE ? OptionalDouble.empty() : clockShareAt(row);
  }

  /** Whether the ranks spend much of their useful time ready to run, and without a CPU. */
  boolean lacksCores() {
    return lacksCores;
  }

  private boolean lacksCores(Set<Integer> sharing, double[] starved, int row) {
    return sharing.contains(ranks.rankAt(row)) && starved[row] >= DESCHEDULED_SHARE * useful[row];
  }

  Optional<Delay> files() {
    return files;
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
        .filter(row -> matters(descheduled[row]))
        .boxed()
        .max(Comparator.comparingDouble(row -> descheduled[row]));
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

  /** Present if it is clearly lower. It needs hardware counters. */
  private OptionalDouble clockShareAt(int row) {
    double share = clockAt(row) / fastestClock;
    return share > 0 && share < SLOW_CLOCK ? OptionalDouble.of(share) : OptionalDouble.empty();
  }

  /** 0 for a rank that has run too briefly to tell. */
  private double clockAt(int row) {
    return matters(runningTime(row)) ? cycles[row] / runningTime(row) : 0;
  }

  private double runningTime(int row) {
    return Math.max(0, useful[row] - descheduled[row] - pauses[row]);
  }

  private double beyond(double usualShare, int row) {
    double share = descheduledShare(row) - usualShare;
    return share >= DESCHEDULED_SHARE ? share * useful[row] : 0;
  }

  private double descheduledShare(int row) {
    return descheduled[row] / Math.max(useful[row], 1);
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
