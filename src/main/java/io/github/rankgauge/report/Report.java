package io.github.rankgauge.report;

import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.monitor.internal.RegionResult;
import io.github.rankgauge.monitor.internal.Run;
import io.github.rankgauge.profile.Profile;
import java.util.List;
import java.util.Optional;

/**
 * A run, and how to look at it.
 *
 * @param region the region that the findings and the text are about
 * @param machine what the run is held against
 * @param profile that of the whole run
 */
public record Report(
    Run run,
    Model model,
    String region,
    Optional<MachineModel> machine,
    Optional<Profile> profile) {
  Report(Run run, Model model, String region) {
    this(run, model, region, Optional.empty(), Optional.empty());
  }

  /** The whole run in the default model. */
  public Report(Run run) {
    this(run, Model.HYBRID_V2, Run.GLOBAL);
  }

  /** The chosen region's metrics. */
  public Metrics metrics() {
    return metricsOf(region);
  }

  /** Why the machine's model may not fit the run, for a format that has no place to say so. */
  public List<String> doubtsAboutMachine() {
    return machine.stream()
        .flatMap(against -> Expectation.warnings(this, against).stream())
        .map(Warning::message)
        .toList();
  }

  Metrics metricsOf(String name) {
    return new Metrics(name, resultOf(name).totals(), model);
  }

  RegionResult result() {
    return resultOf(region);
  }

  RegionResult resultOf(String name) {
    return run.region(name);
  }

  /** The ranks in the region, as a divisor. */
  double ranks() {
    return (double) Math.max(1, result().totals().numMpiRanks());
  }

  boolean isWholeRun() {
    return region.equals(Run.GLOBAL);
  }
}
