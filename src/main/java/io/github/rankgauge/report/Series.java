package io.github.rankgauge.report;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.metrics.internal.Scaling;
import io.github.rankgauge.monitor.internal.Run;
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

/** Runs to compare, by rising CPU count. The first is the reference. */
public final class Series {
  private static final int NAMES_LISTED = 5;

  private final List<Entry> entries;
  private final Model model;
  private final Optional<Scaling> given;
  private final Scaling scaling;
  private final List<String> regions;

  /** A run, and what the user calls it. */
  public record Entry(String file, Run run) {
    Totals global() {
      return run.region(Run.GLOBAL).totals();
    }
  }

  /** Runs of equal size keep their order. Without a scaling, it is guessed. */
  public Series(List<Entry> runs, Model model, Optional<Scaling> given) {
    entries =
        runs.stream().sorted(Comparator.comparingLong(entry -> entry.global().numCpus())).toList();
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
          "Assuming %s scaling, since %s %s the CPUs; --scaling says otherwise."
              .formatted(
                  scalingName(),
                  Scaling.haveCounters(globals()) ? "instructions grow" : "useful time grows",
                  scaling == Scaling.STRONG ? "much less than" : "with"));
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
                      .map(name -> "'" + Texts.shortened(name, Texts.NAME_WIDTH) + "'")
                      .collect(Collectors.joining(", ")),
                  others.size() > NAMES_LISTED
                      ? " and " + Units.count(others.size() - NAMES_LISTED, "other")
                      : ""));
    }
    for (Entry entry : entries) {
      for (Warning warning : Warning.aboutFigures(new Report(entry.run()))) {
        notes.add(Printable.of(entry.file()) + ": " + warning.message());
      }
    }
    return notes;
  }

  List<Entry> entries() {
    return entries;
  }

  Model model() {
    return model;
  }

  /** Whether the runs differ in size. */
  boolean scales() {
    return entries.get(0).global().numCpus() < entries.get(entries.size() - 1).global().numCpus();
  }

  String scalingName() {
    return scaling.name().toLowerCase(Locale.ROOT);
  }

  boolean isWeak() {
    return scaling == Scaling.WEAK;
  }

  boolean scalingIsAssumed() {
    return given.isEmpty();
  }

  Metrics metrics(int run, String region) {
    return new Metrics(region, entries.get(run).run().region(region).totals(), model);
  }

  OptionalDouble factor(Scaling.Factor factor, int run, String region) {
    boolean fromCounters = factor.compareTo(Scaling.Factor.INSTRUCTION_SCALING) >= 0;
    return fromCounters && (lacksCounters(0, region) || lacksCounters(run, region))
        ? OptionalDouble.empty()
        : scaling.compute(factor, metrics(0, region).totals(), metrics(run, region));
  }

  /** From each run to the next, where they are of equal size. */
  List<Change> changes(String region) {
    return IntStream.range(1, entries.size())
        .filter(
            run -> entries.get(run - 1).global().numCpus() == entries.get(run).global().numCpus())
        .mapToObj(run -> new Change(run - 1, run, report(run - 1, region), report(run, region)))
        .toList();
  }

  private Report report(int run, String region) {
    return new Report(entries.get(run).run(), model, region);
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
