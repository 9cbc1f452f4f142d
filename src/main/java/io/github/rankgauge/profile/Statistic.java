package io.github.rankgauge.profile;

/**
 * A value over all ranks. A rank that never reached the node counts as 0.
 *
 * @param stddev of the population
 * @param minRank the lowest rank with the least value
 * @param maxRank the lowest rank with the greatest value
 */
public record Statistic(
    long sum, double mean, long min, long max, double stddev, int minRank, int maxRank) {
  /** By how much the greatest exceeds the mean: what balancing the ranks would save. */
  public double excess() {
    return (double) max - mean;
  }
}
