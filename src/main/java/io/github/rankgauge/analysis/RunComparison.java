package io.github.rankgauge.analysis;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.metrics.internal.Scaling;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.run.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs to compare, by rising CPU count. The first is the reference. Only the command uses it.
 *
 * @hidden
 */
@SuppressWarnings("exports")
public final class RunComparison {
  private static final int NAMES_LISTED = 5;

  /** A smaller share of the time changes no figure that is shown. */
  private static final double LEAST_POLLING = 0.005;

  private final List<Entry> entries;
  private final List<SampledRun> sampled;
  private final Model model;
  private final Optional<Scaling> given;
  private final Scaling scaling;
  private final List<String> regions;

  /**
   * A run, and what the user calls it.
   *
   * @hidden
   */
  public record Entry(String file, Run run) {
    /** Those of the whole run. */
    public Totals global() {
      return run.region(Run.GLOBAL).totals();
    }
  }

  /** Runs of equal size keep their order. Without a scaling, it is guessed. */
  public RunComparison(List<Entry> runs, Model model, Optional<Scaling> given) {
    entries =
        runs.stream().sorted(Comparator.comparingLong(entry -> entry.global().numCpus())).toList();
    sampled = entries.stream().map(entry -> SampledRun.of(entry.run())).toList();
    this.model = model;
    this.given = given;
    scaling = given.orElseGet(() -> Scaling.guess(globals()));
    regions =
        entries.get(0).run().regions().keySet().stream()
            .filter(
                name -> runs.stream().allMatch(entry -> entry.run().regions().containsKey(name)))
            .toList();
  }

  /** The regions that all runs have. */
  public List<String> regions() {
    return regions;
  }

  /** What was assumed or left out. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (given.isEmpty() && scales()) {
      notes.add(
          "Assuming %s scaling (%s), since %s %s the CPUs. If %s, give --scaling %s."
              .formatted(
                  scalingName(),
                  isWeak() ? "a problem that grows with the CPUs" : "the same problem on more CPUs",
                  Scaling.haveCounters(globals()) ? "instructions grow" : "useful time grows",
                  isWeak() ? "with" : "much less than",
                  isWeak() ? "the problem was the same" : "the problem grew",
                  isWeak()
                      ? "strong, which expects the time to fall"
                      : "weak, which expects the time to stay the same"));
    }
    Set<String> shared = Set.copyOf(regions);
    List<String> others =
        entries.stream()
            .flatMap(entry -> entry.run().regions().keySet().stream())
            .filter(name -> !shared.contains(name))
            .distinct()
            .toList();
    if (!others.isEmpty()) {
      notes.add(
          "The regions differ. Left out, since not every run has them: %s%s."
              .formatted(
                  others.stream()
                      .limit(NAMES_LISTED)
                      .map(name -> "'" + Printable.name(name) + "'")
                      .collect(Collectors.joining(", ")),
                  others.size() > NAMES_LISTED
                      ? " and " + Units.count(others.size() - NAMES_LISTED, "other")
                      : ""));
    }
    for (int run = 0; run < entries.size(); run++) {
      String file = Printable.of(entries.get(run).file());
      for (Warning warning : WarningRules.aboutFigures(scopeOf(run, Run.GLOBAL))) {
        notes.add(file + ": " + warning.message());
      }
      if (entries.get(run).run().states().ranks().isEmpty() && anyRunPolls()) {
        notes.add(
            file
                + " counts the time between the tests of a polling loop as useful, as TALP and Rankgauge's first release do. The newer runs count it as waiting.");
      }
    }
    return notes;
  }

  private boolean anyRunPolls() {
    return globals().stream()
        .anyMatch(run -> run.pollingTime() > LEAST_POLLING * (run.usefulTime() + run.mpiTime()));
  }

  /** The runs. */
  public List<Entry> entries() {
    return entries;
  }

  /** The model of the efficiencies. */
  public Model model() {
    return model;
  }

  /** Whether the runs differ in size. */
  public boolean scales() {
    return entries.get(0).global().numCpus() < entries.get(entries.size() - 1).global().numCpus();
  }

  /** {@code strong} or {@code weak}. */
  public String scalingName() {
    return scaling.name().toLowerCase(Locale.ROOT);
  }

  /** Whether the problem grows with the CPUs. */
  public boolean isWeak() {
    return scaling == Scaling.WEAK;
  }

  /** Whether that was guessed. */
  public boolean scalingIsAssumed() {
    return given.isEmpty();
  }

  /** A run's metrics. */
  public Metrics metrics(int run, String region) {
    return sampled.get(run).metricsOf(region, model);
  }

  /** A run's factor against the reference. */
  public OptionalDouble factor(Scaling.Factor factor, int run, String region) {
    boolean fromCounters = factor.compareTo(Scaling.Factor.INSTRUCTION_SCALING) >= 0;
    return fromCounters && (lacksCounters(0, region) || lacksCounters(run, region))
        ? OptionalDouble.empty()
        : scaling.compute(factor, metrics(0, region).totals(), metrics(run, region));
  }

  /** From each run to the next, where they are of equal size. */
  public List<Change> changes(String region) {
    return IntStream.range(1, entries.size())
        .filter(
            run -> entries.get(run - 1).global().numCpus() == entries.get(run).global().numCpus())
        .mapToObj(run -> change(run - 1, run, region))
        .toList();
  }

  /** A run's speedup if it scaled perfectly. */
  public double idealSpeedup(int run, String region) {
    return isWeak()
        ? 1
        : (double) Math.max(1, metrics(run, region).totals().numCpus())
            / (double) Math.max(1, metrics(0, region).totals().numCpus());
  }

  Change change(int from, int to, String region) {
    return Change.between(from, to, scopeOf(from, region), scopeOf(to, region));
  }

  AnalysisScope scopeOf(int run, String region, Optional<Profile> profile) {
    return new AnalysisScope(sampled.get(run), model, region, Optional.empty(), profile);
  }

  private AnalysisScope scopeOf(int run, String region) {
    return scopeOf(run, region, Optional.empty());
  }

  /** A sum over only some of the ranks would look like a gain. */
  private boolean lacksCounters(int run, String region) {
    return Arrays.stream(entries.get(run).run().region(region).ranks().column("instructions"))
        .anyMatch(count -> count == 0);
  }

  private List<Totals> globals() {
    return entries.stream().map(Entry::global).toList();
  }
}
