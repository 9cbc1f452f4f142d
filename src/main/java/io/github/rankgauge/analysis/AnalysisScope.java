package io.github.rankgauge.analysis;

import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.run.CallGroup;
import io.github.rankgauge.run.CallSums;
import io.github.rankgauge.run.RegionResult;
import io.github.rankgauge.run.Run;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The inputs of an analysis: a run, one of its regions, and the models.
 *
 * @param region the region that the findings are about
 * @param machine the model that the run is compared with
 * @param profile that of the whole run
 */
record AnalysisScope(
    SampledRun sampled,
    Model model,
    String region,
    Optional<MachineModel> machine,
    Optional<Profile> profile) {
  Run run() {
    return sampled.run();
  }

  Metrics metrics() {
    return metricsOf(region);
  }

  Metrics metricsOf(String name) {
    return sampled.metricsOf(name, model);
  }

  RegionResult result() {
    return run().region(region);
  }

  /** The ranks in the region, as a divisor. */
  double ranks() {
    return (double) Math.max(1, result().totals().numMpiRanks());
  }

  boolean isWholeRun() {
    return region.equals(Run.GLOBAL);
  }

  /**
   * The groups in the region. Unless that is the whole run, those of inner regions are left out.
   */
  List<CallGroup> within(List<CallGroup> groups) {
    return groups.stream().filter(group -> isWholeRun() || group.region().equals(region)).toList();
  }

  /** The sums of those groups for each MPI function, by falling time. */
  List<Map.Entry<String, CallSums>> functions() {
    return run().calls().entrySet().stream()
        .map(calls -> Map.entry(calls.getKey(), CallSums.of(within(calls.getValue()))))
        .filter(function -> function.getValue().count() > 0)
        .sorted(Comparator.comparingDouble(function -> -function.getValue().time()))
        .toList();
  }

  double timeOfFunctions() {
    return functions().stream().mapToDouble(function -> function.getValue().time()).sum();
  }

  /** For the whole run its other regions, by falling time; for a region none. */
  List<Metrics> otherRegions() {
    return run().regions().keySet().stream()
        .filter(name -> isWholeRun() && !name.equals(Run.GLOBAL))
        .map(this::metricsOf)
        .sorted(Comparator.comparingLong(other -> -other.totals().elapsedTime()))
        .toList();
  }
}
