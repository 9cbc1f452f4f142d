package io.github.rankgauge.measure;

import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** One value from each round of a benchmark. */
public final class Samples {
  private static final double Z_95 = 1.96;

  private final double[] byRound;
  private final double[] sorted;

  /** The statistics need at least one value. */
  public Samples(double... byRound) {
    this.byRound = byRound.clone();
    sorted = Arrays.stream(byRound).sorted().toArray();
  }

  /** The values, in the order of their rounds. */
  public double[] byRound() {
    return byRound.clone();
  }

  /** These values, and that of one more round. */
  public Samples plus(double value) {
    return new Samples(
        DoubleStream.concat(Arrays.stream(byRound), DoubleStream.of(value)).toArray());
  }

  /** The values of some rounds. */
  public Samples only(IntPredicate rounds) {
    return new Samples(
        IntStream.range(0, byRound.length).filter(rounds).mapToDouble(i -> byRound[i]).toArray());
  }

  /** The middle value. */
  public double median() {
    return quantile(0.5);
  }

  /** The range of the middle half of the values, as a share of the median. */
  public double spread() {
    return (quantile(0.75) - quantile(0.25)) / Math.abs(median());
  }

  /** The lower end of a 95% interval for the median, whatever the values' distribution. */
  public double medianLow() {
    return sorted[outsideInterval()];
  }

  /** The upper end of that interval. */
  public double medianHigh() {
    return sorted[sorted.length - 1 - outsideInterval()];
  }

  /** Combines the values round by round, so that a slow spell of the machine cancels out. */
  public Samples with(Samples other, DoubleBinaryOperator how) {
    return new Samples(
        IntStream.range(0, byRound.length)
            .mapToDouble(round -> how.applyAsDouble(byRound[round], other.byRound[round]))
            .toArray());
  }

  // The number of values below the true median is binomial, with a deviation of half of root n.
  private int outsideInterval() {
    int rounds = sorted.length;
    return (int) Math.max(0, Math.floor((rounds - Z_95 * Math.sqrt(rounds)) / 2) - 1);
  }

  double quantile(double share) {
    double position = share * (sorted.length - 1);
    int below = (int) position;
    return sorted[below] + (position - below) * (sorted[(int) Math.ceil(position)] - sorted[below]);
  }
}
