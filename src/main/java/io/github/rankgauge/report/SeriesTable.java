package io.github.rankgauge.report;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.internal.FactorTree;
import io.github.rankgauge.metrics.internal.Scaling;
import io.github.rankgauge.monitor.internal.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The POP scaling table of compared runs, and what changed between them, as rows of text. */
final class SeriesTable {
  private static final int ROWS = 5;

  private final Series series;
  private final String region;

  /** Each row is a label, and a cell for each run. */
  SeriesTable(Series series, String region) {
    this.series = series;
    this.region = region;
  }

  static String label(int run) {
    return "[" + (run + 1) + "]";
  }

  String heading() {
    return Units.count(series.entries().size(), "run")
        + (series.scales() ? ", " + series.scalingName() + " scaling" : "")
        + (region.equals(Run.GLOBAL)
            ? ""
            : ", region " + Texts.shortened(region, Texts.NAME_WIDTH));
  }

  List<List<String>> factors() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(row("", SeriesTable::label));
    rows.add(row("CPUs", run -> Units.format("%,d", metrics(run).totals().numCpus())));
    rows.add(row("Ranks", run -> Units.format("%,d", metrics(run).totals().numMpiRanks())));
    rows.add(row("Elapsed time", run -> Units.time((double) metrics(run).totals().elapsedTime())));
    rows.add(row("Speedup", Scaling.Factor.SPEEDUP, region));
    rows.add(row("Global efficiency", Scaling.Factor.GLOBAL_EFFICIENCY, region));
    for (FactorTree.Line factor : FactorTree.ofAll(runs().mapToObj(this::metrics).toList())) {
      rows.add(row(factor.label(), run -> Units.efficiency(metrics(run).get(factor.factor()))));
    }
    rows.add(row("Computation scalability", Scaling.Factor.COMPUTATION_SCALABILITY, region));
    rows.add(row("|- Instruction scaling", Scaling.Factor.INSTRUCTION_SCALING, region));
    rows.add(row("|- IPC scaling", Scaling.Factor.IPC_SCALING, region));
    rows.add(row("`- Frequency scaling", Scaling.Factor.FREQUENCY_SCALING, region));
    return rows;
  }

  /** The other regions, the longest first. */
  List<String> otherRegions() {
    return series.regions().stream()
        .filter(name -> region.equals(Run.GLOBAL) && !name.equals(region))
        .sorted(Comparator.comparingLong(name -> -series.metrics(0, name).totals().elapsedTime()))
        .toList();
  }

  /** Of so many other regions. */
  List<List<String>> speedups(int most) {
    return Stream.concat(
            Stream.of(row("Region's speedup", SeriesTable::label)),
            otherRegions().stream()
                .limit(most)
                .map(
                    name ->
                        row(Texts.shortened(name, Texts.NAME_WIDTH), Scaling.Factor.SPEEDUP, name)))
        .toList();
  }

  /** With a heading, and five cells in a row. */
  static List<List<String>> of(Change change) {
    double whole = Math.max(change.elapsed().before(), 1);
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("What changed", label(change.from()), label(change.to()), "change", "share"));
    rows.add(rowOf(change.elapsed(), "", whole));
    change.parts().forEach(part -> rows.add(rowOf(part, "  ", whole)));
    change.functions().stream()
        .filter(function -> Math.abs(function.growth()) >= whole * Finding.NEGLIGIBLE_SHARE / 2)
        .limit(ROWS)
        .forEach(function -> rows.add(rowOf(function, "", whole)));
    return rows;
  }

  private static List<String> rowOf(Change.Part part, String indent, double whole) {
    return List.of(
        indent + Texts.shortened(part.label(), Texts.NAME_WIDTH),
        Units.time(part.before()),
        Units.time(part.after()),
        (part.growth() < 0 ? "-" : "+") + Units.time(Math.abs(part.growth())),
        Units.format("%+.1f%%", 100 * part.growth() / whole));
  }

  private List<String> row(String label, Scaling.Factor factor, String of) {
    return row(label, run -> Units.efficiency(series.factor(factor, run, of)));
  }

  private List<String> row(String label, IntFunction<String> cell) {
    return Stream.concat(Stream.of(label), runs().mapToObj(cell)).toList();
  }

  private IntStream runs() {
    return IntStream.range(0, series.entries().size());
  }

  private Metrics metrics(int run) {
    return series.metrics(run, region);
  }
}
