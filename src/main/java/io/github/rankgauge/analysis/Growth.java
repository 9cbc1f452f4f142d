package io.github.rankgauge.analysis;

import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.profile.CallTree;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.run.Run;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What takes longer in the last of some compared runs than the first run leads one to expect. Only
 * the command uses it.
 *
 * @param regions with the other three, those that grew, the most first
 * @param waits by call
 * @param functions the program's, outside MPI; none unless both runs have a profile
 * @param calls MPI's functions
 * @hidden
 */
@SuppressWarnings("exports")
public record Growth(List<Item> regions, List<Item> waits, List<Item> functions, List<Item> calls) {
  /** Less than this share of the last run is noise. */
  private static final double LEAST_SHARE = 0.02;

  /** The most that one sample of a profile stands for. */
  private static final double SAMPLE_NANOS = 20e6;

  /**
   * A time in nanoseconds.
   *
   * @param ideal what it would be in the last run, if it scaled perfectly
   * @hidden
   */
  public record Item(String name, double before, double ideal, double after) {
    /** By how much it exceeds the ideal. */
    public double excess() {
      return after - ideal;
    }
  }

  /** Of one region. {@code profiles} is asked for those of the two runs. */
  public static Growth of(
      RunComparison comparison,
      String region,
      Function<RunComparison.Entry, Optional<Profile>> profiles) {
    List<AnalysisScope> ends =
        Stream.of(0, comparison.entries().size() - 1)
            .map(
                run ->
                    comparison.scopeOf(
                        run,
                        region,
                        region.equals(Run.GLOBAL)
                            ? profiles.apply(comparison.entries().get(run))
                            : Optional.empty()))
            .toList();
    double ideal = 1 / comparison.idealSpeedup(comparison.entries().size() - 1, region);
    return new Growth(
        grown(
            ends, ideal, scope -> Optional.of(regionsOf(scope, Set.copyOf(comparison.regions())))),
        grown(ends, ideal, Growth::waitsOf),
        grown(ends, ideal, Growth::functionsOf).stream()
            .filter(item -> exceedsNoise(item, ends.get(1)))
            .toList(),
        grown(ends, ideal, Change::timePerRank));
  }

  /** {@code times} is empty for a run that has not measured them, which is not the same as 0. */
  private static List<Item> grown(
      List<AnalysisScope> ends,
      double ideal,
      Function<AnalysisScope, Optional<Map<String, Double>>> times) {
    Map<String, Double> before = times.apply(ends.get(0)).orElse(null);
    if (before == null) {
      return List.of();
    }
    double least = LEAST_SHARE * (double) ends.get(1).result().totals().elapsedTime();
    return times.apply(ends.get(1)).orElse(Map.of()).entrySet().stream()
        .map(
            after -> {
              double old = before.getOrDefault(after.getKey(), 0.0);
              return new Item(after.getKey(), old, old * ideal, after.getValue());
            })
        .filter(item -> item.excess() > least)
        .sorted(Comparator.comparingDouble(Item::excess).reversed().thenComparing(Item::name))
        .toList();
  }

  private static Map<String, Double> regionsOf(AnalysisScope scope, Set<String> shared) {
    return scope.otherRegions().stream()
        .filter(region -> shared.contains(region.region()))
        .collect(
            Collectors.toMap(Metrics::region, region -> (double) region.totals().elapsedTime()));
  }

  private static Optional<Map<String, Double>> waitsOf(AnalysisScope scope) {
    return MpiTimes.of(scope)
        .map(
            times ->
                times.calls(Timeline.Use.WAITING::equals).stream()
                    .collect(Collectors.toMap(CallWords::placeOf, CallTime::nanos, Double::sum)));
  }

  private static Optional<Map<String, Double>> functionsOf(AnalysisScope scope) {
    double cpus = (double) Math.max(1, scope.result().totals().numCpus());
    return scope
        .profile()
        .filter(Profile::isTime)
        .map(
            profile ->
                IntStream.range(1, profile.size())
                    .boxed()
                    .collect(
                        Collectors.toMap(
                            node -> functionOf(profile, node),
                            node -> (double) profile.exclusive(node, Profile.WORK).sum() / cpus,
                            Double::sum)));
  }

  /** A frame in brackets is a state of its caller, such as being off the CPU. */
  private static String functionOf(Profile profile, int node) {
    boolean isState = profile.frame(node).startsWith("[") && profile.parent(node) > CallTree.ROOT;
    return profile.frame(isState ? profile.parent(node) : node);
  }

  /** By two standard errors of the samples' counts. */
  private static boolean exceedsNoise(Item item, AnalysisScope last) {
    double cpus = (double) Math.max(1, last.result().totals().numCpus());
    return item.excess() > 2 * Math.sqrt((item.after + item.ideal) * SAMPLE_NANOS / cpus);
  }
}
