package io.github.rankgauge.machine;

import io.github.rankgauge.internal.Units;

/**
 * The max-rate model: ranks that send together each have their own bandwidth, until they reach the
 * node's.
 *
 * @param latency in seconds
 * @param rankRate the bytes a second that one rank sends alone
 * @param nodeRate those that a node's ranks sent together; a lower bound, if they were too few to
 *     reach its limit
 */
public record MaxRateFit(double latency, double rankRate, double nodeRate) {
  static MaxRateFit of(Table pingPong, Table halo, int ranksPerNode) {
    double latency = pingPong.postalFit().pieces().get(0).latency();
    Point alone = pingPong.last().less(latency);
    Point together = halo.last().less(latency);
    double rankRate = (double) alone.bytes() / alone.seconds();
    double nodeRate =
        ranksPerNode * halo.transfers() * (double) together.bytes() / together.seconds();
    return new MaxRateFit(latency, rankRate, Math.max(nodeRate, rankRate));
  }

  /** The time in which so many ranks of a node each send a message. */
  public double seconds(int ranks, long bytes) {
    Table.requireSize(bytes);
    if (ranks < 1) {
      throw new IllegalArgumentException("At least one rank sends, not " + ranks);
    }
    return latency + ranks * (double) bytes / Math.min(nodeRate, ranks * rankRate);
  }

  @Override
  public String toString() {
    return "%s + k * size / min(%s, k * %s)"
        .formatted(Units.seconds(latency), Units.rate(nodeRate), Units.rate(rankRate));
  }
}
