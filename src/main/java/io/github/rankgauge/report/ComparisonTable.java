package io.github.rankgauge.report;

import io.github.rankgauge.analysis.Change;
import io.github.rankgauge.analysis.RunComparison;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.internal.FactorTree;
import io.github.rankgauge.metrics.internal.Scaling;
import io.github.rankgauge.run.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The POP scaling table of compared runs, and what changed between them, as rows of text. */
public final class ComparisonTable {
  private static final int ROWS = 5;

  /** A function whose time changes by less than this share of the whole is not shown. */
  private static final double LEAST_SHARE = 0.01;

  private final RunComparison comparison;
  private final String region;

  /** Each row is a label, and a cell for each run. */
  public ComparisonTable(RunComparison comparison, String region) {
    this.comparison = comparison;
    this.region = region;
  }

  public static String label(int run) {
    return "[" + (run + 1) + "]";
  }

  public String heading() {
    return Units.count(comparison.entries().size(), "run")
        + (comparison.scales() ? ", " + comparison.scalingName() + " scaling" : "")
        + (region.equals(Run.GLOBAL) ? "" : ", region " + Printable.name(region));
  }

  /** The runs' labels, sizes and times, and then their factors. */
  public List<List<String>> factors() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(row("", ComparisonTable::label));
    rows.add(row("CPUs", run -> Units.format("%,d", metrics(run).totals().numCpus())));
    rows.add(row("Ranks", run -> Units.format("%,d", metrics(run).totals().numMpiRanks())));
    rows.add(row("Elapsed time", run -> Units.time((double) metrics(run).totals().elapsedTime())));
    Stream.of(Scaling.Factor.SPEEDUP, Scaling.Factor.GLOBAL_EFFICIENCY)
        .forEach(factor -> rows.add(row(labelOf(factor), factor, region)));
    for (FactorTree.Line factor : tree()) {
      rows.add(row(factor.label(), run -> Units.efficiency(metrics(run).get(factor.factor()))));
    }
    EnumSet.range(Scaling.Factor.COMPUTATION_SCALABILITY, Scaling.Factor.FREQUENCY_SCALING)
        .forEach(factor -> rows.add(row(labelOf(factor), factor, region)));
    return rows;
  }

  /** The efficiencies among the factors. */
  public List<FactorTree.Line> tree() {
    return FactorTree.ofAll(runs().mapToObj(this::metrics).toList());
  }

  public static String labelOf(Scaling.Factor factor) {
    return switch (factor) {
      case SPEEDUP -> "Speedup";
      case GLOBAL_EFFICIENCY -> "Global efficiency";
      case COMPUTATION_SCALABILITY -> "Computation scalability";
      case INSTRUCTION_SCALING -> "|- Instruction scaling";
      case IPC_SCALING -> "|- IPC scaling";
      case FREQUENCY_SCALING -> "`- Frequency scaling";
    };
  }

  /** The other regions, the longest first. */
  public List<String> otherRegions() {
    return comparison.regions().stream()
        .filter(name -> region.equals(Run.GLOBAL) && !name.equals(region))
        .sorted(
            Comparator.comparingLong(name -> -comparison.metrics(0, name).totals().elapsedTime()))
        .toList();
  }

  /** Of so many other regions. */
  public List<List<String>> speedups(int most) {
    return Stream.concat(
            Stream.of(row("Region's speedup", ComparisonTable::label)),
            otherRegions().stream()
                .limit(most)
                .map(name -> row(Printable.name(name), Scaling.Factor.SPEEDUP, name)))
        .toList();
  }

  /** With a heading, and five cells in a row. */
  public static List<List<String>> of(Change change) {
    double whole = Math.max(change.elapsed().before(), 1);
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("What changed", label(change.from()), label(change.to()), "change", "share"));
    rows.add(rowOf(change.elapsed(), "", whole));
    change.parts().forEach(part -> rows.add(rowOf(part, "  ", whole)));
    change.functions().stream()
        .filter(function -> Math.abs(function.growth()) >= whole * LEAST_SHARE)
        .limit(ROWS)
        .forEach(function -> rows.add(rowOf(function, "", whole)));
    return rows;
  }

  private static List<String> rowOf(Change.Part part, String indent, double whole) {
    return List.of(
        indent + Printable.name(part.label()),
        Units.time(part.before()),
        Units.time(part.after()),
        Units.signedTime(part.growth()),
        Units.format("%+.1f%%", 100 * part.growth() / whole));
  }

  private List<String> row(String label, Scaling.Factor factor, String of) {
    return row(label, run -> Units.efficiency(comparison.factor(factor, run, of)));
  }

  private List<String> row(String label, IntFunction<String> cell) {
    return Stream.concat(Stream.of(label), runs().mapToObj(cell)).toList();
  }

  private IntStream runs() {
    return IntStream.range(0, comparison.entries().size());
  }

  private Metrics metrics(int run) {
    return comparison.metrics(run, region);
  }
}
