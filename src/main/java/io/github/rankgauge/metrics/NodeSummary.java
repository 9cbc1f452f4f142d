package io.github.rankgauge.metrics;

import io.github.rankgauge.internal.Units;
import java.util.OptionalDouble;

/**
 * One node's ranks in a region, taken as one CPU each. Times are nanoseconds.
 *
 * @param numMpiRanks the node's ranks that entered the region
 * @param usefulTime their useful time, summed
 * @param waitingTime their {@code mpiTime} and {@code idleTime}, summed
 * @param maxUsefulTime the most useful time of any one
 */
public record NodeSummary(
    long numMpiRanks, double usefulTime, double waitingTime, double maxUsefulTime) {
  /** The share of the ranks' time that is useful. */
  public OptionalDouble parallelEfficiency() {
    return Formulas.ratio(usefulTime, usefulTime + waitingTime);
  }

  /** The share of the time in which the busiest rank works. */
  public OptionalDouble communicationEfficiency() {
    return Formulas.ratio(maxUsefulTime * (double) numMpiRanks, usefulTime + waitingTime);
  }

  /** The average rank's work over the busiest rank's. */
  public OptionalDouble loadBalance() {
    return Formulas.ratio(usefulTime, maxUsefulTime * (double) numMpiRanks);
  }

  /** These ranks and some more. */
  public NodeSummary plus(NodeSummary more) {
    return new NodeSummary(
        numMpiRanks + more.numMpiRanks,
        usefulTime + more.usefulTime,
        waitingTime + more.waitingTime,
        Math.max(maxUsefulTime, more.maxUsefulTime));
  }

  @Override
  public String toString() {
    return "%s: parallel efficiency %s, communication %s, load balance %s"
        .formatted(
            Units.count(numMpiRanks, "rank"),
            Units.efficiency(parallelEfficiency()),
            Units.efficiency(communicationEfficiency()),
            Units.efficiency(loadBalance()));
  }
}
