package io.github.rankgauge.report;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.internal.FactorTree;
import io.github.rankgauge.metrics.internal.Scaling;
import io.github.rankgauge.monitor.internal.Run;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Compared runs for people: the POP scaling table, and what changed between runs of equal size. */
public final class SeriesText {
  private static final int RUNS_ABREAST = 5;
  private static final int ROWS = 5;
  private static final int FILE_WIDTH = 74;
  private static final String CHANGE_COLUMNS = "%-30s %9s %9s %10s %7s";

  private final Series series;
  private final String region;
  private final StringBuilder text = new StringBuilder();
  private int first;
  private int end;

  private SeriesText(Series series, String region) {
    this.series = series;
    this.region = region;
  }

  /** The whole text, about one region. */
  public static String of(Series series, String region) {
    SeriesText page = new SeriesText(series, region);
    page.heading();
    int runs = series.entries().size();
    for (page.first = 0; page.first < runs; page.first = page.end) {
      page.end = Math.min(page.first + RUNS_ABREAST, runs);
      page.table();
    }
    series.changes(region).forEach(page::change);
    page.notes();
    return page.text.toString();
  }

  private void heading() {
    line(
        "%s%s%s",
        Units.count(series.entries().size(), "run"),
        series.scales() ? ", " + series.scalingName() + " scaling" : "",
        region.equals(Run.GLOBAL) ? "" : ", region " + Texts.shortened(region, Texts.NAME_WIDTH));
    for (int run = 0; run < series.entries().size(); run++) {
      line("%-5s %s", label(run), Texts.shortened(series.entries().get(run).file(), FILE_WIDTH));
    }
  }

  private void table() {
    line("");
    row("", SeriesText::label);
    row("CPUs", run -> Units.format("%,d", metrics(run).totals().numCpus()));
    row("Ranks", run -> Units.format("%,d", metrics(run).totals().numMpiRanks()));
    row("Elapsed time", run -> Units.time((double) metrics(run).totals().elapsedTime()));
    row("Speedup", Scaling.Factor.SPEEDUP);
    row("Global efficiency", Scaling.Factor.GLOBAL_EFFICIENCY);
    List<Metrics> all = runs().mapToObj(this::metrics).toList();
    for (FactorTree.Line factor : FactorTree.ofAll(all)) {
      row(factor.label(), run -> Units.efficiency(metrics(run).get(factor.factor())));
    }
    row("Computation scalability", Scaling.Factor.COMPUTATION_SCALABILITY);
    row("|- Instruction scaling", Scaling.Factor.INSTRUCTION_SCALING);
    row("|- IPC scaling", Scaling.Factor.IPC_SCALING);
    row("`- Frequency scaling", Scaling.Factor.FREQUENCY_SCALING);
    otherRegions();
  }

  private void otherRegions() {
    List<String> others =
        series.regions().stream()
            .filter(name -> region.equals(Run.GLOBAL) && !name.equals(region))
            .sorted(
                Comparator.comparingLong(name -> -series.metrics(0, name).totals().elapsedTime()))
            .toList();
    if (others.isEmpty()) {
      return;
    }
    line("");
    row("Region's speedup", SeriesText::label);
    for (String name : others.subList(0, Math.min(ROWS, others.size()))) {
      row(
          Texts.shortened(name, Texts.NAME_WIDTH),
          run -> Units.efficiency(series.factor(Scaling.Factor.SPEEDUP, run, name)));
    }
    if (others.size() > ROWS) {
      line("and %,d more: see --region NAME, or --format csv", others.size() - ROWS);
    }
  }

  private void change(Change change) {
    double whole = Math.max(change.elapsed().before(), 1);
    line("");
    line(
        CHANGE_COLUMNS,
        "What changed",
        label(change.from()),
        label(change.to()),
        "change",
        "share");
    part(change.elapsed(), "", whole);
    change.parts().forEach(part -> part(part, "  ", whole));
    change.functions().stream()
        .filter(function -> Math.abs(function.growth()) >= whole * Finding.NEGLIGIBLE_SHARE / 2)
        .limit(ROWS)
        .forEach(function -> part(function, "", whole));
  }

  private void part(Change.Part part, String indent, double whole) {
    line(
        CHANGE_COLUMNS,
        indent + Texts.shortened(part.label(), Texts.NAME_WIDTH),
        Units.time(part.before()),
        Units.time(part.after()),
        (part.growth() < 0 ? "-" : "+") + Units.time(Math.abs(part.growth())),
        Units.format("%+.1f%%", 100 * part.growth() / whole));
  }

  private void notes() {
    List<String> notes = series.notes();
    if (!notes.isEmpty()) {
      line("");
    }
    notes.forEach(note -> text.append(Texts.wrapped("Note: " + note)));
  }

  private void row(String label, Scaling.Factor factor) {
    row(label, run -> Units.efficiency(series.factor(factor, run, region)));
  }

  private void row(String label, IntFunction<String> cell) {
    line(
        "%-30s%s",
        label,
        IntStream.range(first, end)
            .mapToObj(run -> Units.format(" %9s", cell.apply(run)))
            .collect(Collectors.joining()));
  }

  private IntStream runs() {
    return IntStream.range(0, series.entries().size());
  }

  private Metrics metrics(int run) {
    return series.metrics(run, region);
  }

  private void line(String pattern, Object... arguments) {
    text.append(Texts.line(pattern, arguments));
  }

  private static String label(int run) {
    return "[" + (run + 1) + "]";
  }
}
