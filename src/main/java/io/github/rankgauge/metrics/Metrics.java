package io.github.rankgauge.metrics;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.internal.FactorTree;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.StringJoiner;

/**
 * The efficiencies of one region. One that has no defined value, such as a GPU's where there is
 * none, is empty.
 *
 * @param region the region's name
 * @param totals what was measured
 * @param model how the factors are computed from it
 * @param transferTime the nanoseconds in which the mean rank is in MPI and waits for no other; only
 *     the analysis of a stored run has it, and only with enough samples
 */
public record Metrics(String region, Totals totals, Model model, Optional<Estimate> transferTime) {
  /** The metrics that need no samples. */
  public Metrics(String region, Totals totals, Model model) {
    this(region, totals, model, Optional.empty());
  }

  /** The metrics in the default model. */
  public Metrics(String region, Totals totals) {
    this(region, totals, Model.HYBRID_V2);
  }

  /** The same measurements in another model. */
  public Metrics in(Model other) {
    return new Metrics(region, totals, other, transferTime);
  }

  /** Any one factor. */
  public OptionalDouble get(Factor factor) {
    return factor.isEstimate()
        ? estimateOf(factor).stream().mapToDouble(Estimate::value).findAny()
        : Formulas.compute(model, factor, totals);
  }

  /** How far off a factor that {@linkplain Factor#isEstimate is an estimate} may be. */
  public OptionalDouble errorOf(Factor factor) {
    return estimateOf(factor).stream().mapToDouble(Estimate::error).findAny();
  }

  private Optional<Estimate> estimateOf(Factor factor) {
    return transferTime
        .filter(any -> factor.isEstimate())
        .flatMap(time -> Formulas.estimate(model, factor, totals, time));
  }

  /** The share of all CPU time that is useful. */
  public OptionalDouble parallelEfficiency() {
    return get(Factor.PARALLEL_EFFICIENCY);
  }

  /** The average rank's work over the busiest rank's. */
  public OptionalDouble mpiLoadBalance() {
    return get(Factor.MPI_LOAD_BALANCE);
  }

  /** What is left by the time that even the busiest rank spends in MPI. */
  public OptionalDouble mpiCommunicationEfficiency() {
    return get(Factor.MPI_COMMUNICATION_EFFICIENCY);
  }

  /**
   * Where the time that is not useful went, the largest loss first. It is the same in every model.
   */
  public List<Loss> losses() {
    return Loss.in(totals);
  }

  /** A heading, and a tree of the factors that apply. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("\n");
    text.add(
        "%s: %s on %s, %s"
            .formatted(
                region,
                Units.time((double) totals.elapsedTime()),
                Units.count(totals.numMpiRanks(), "rank"),
                Units.count(totals.numMpiCalls(), "MPI call")));
    for (FactorTree.Line line : FactorTree.of(this)) {
      text.add(Units.format("  %-32s %5s", line.label(), Units.efficiency(get(line.factor()))));
    }
    return text.toString();
  }
}
