package io.github.rankgauge.report.html;

import io.github.rankgauge.analysis.Change;
import io.github.rankgauge.analysis.ComparisonSummary;
import io.github.rankgauge.analysis.Growth;
import io.github.rankgauge.analysis.Losses;
import io.github.rankgauge.analysis.RunComparison;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Loss;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.internal.Scaling;
import io.github.rankgauge.report.ComparisonTable;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Compared runs as one page. */
public final class ComparisonPage {
  private static final int MOST_REGIONS = 50;
  private static final int SHOWN = 8;
  private static final Axis CPUS =
      new Axis(Axis.Kind.DOUBLING, cpus -> Units.format("%,.0f", cpus));
  private static final Series USEFUL =
      Colour.COMPUTING.named("Useful work", "the program's own code");

  private final RunComparison comparison;
  private final String region;
  private final ComparisonTable table;
  private final Html page;

  private ComparisonPage(RunComparison comparison, String region) {
    this.comparison = comparison;
    this.region = region;
    table = new ComparisonTable(comparison, region);
    page = new Html(table.heading());
  }

  /** Writes the page, about one region. */
  public static void write(RunComparison comparison, String region, Growth growth, Writer out)
      throws IOException {
    ComparisonPage runs = new ComparisonPage(comparison, region);
    Html page = runs.page;
    page.addLead("", ComparisonSummary.of(comparison, region, growth));
    for (int run = 0; run < comparison.entries().size(); run++) {
      page.addNote(ComparisonTable.label(run) + " " + comparison.entries().get(run).file());
    }
    comparison.notes().forEach(note -> page.addMarkup(Html.element("p", "card", note)));
    if (comparison.scales()) {
      runs.addScaling();
    }
    runs.addTimes();
    runs.addGrowth(growth);
    runs.addFactors();
    comparison.changes(region).forEach(runs::addChange);
    page.writeTo(out);
  }

  private void addScaling() {
    LineChart speedup =
        new LineChart(
            "Speedup, by CPUs", CPUS, new Axis(Axis.Kind.LOGARITHMIC, ComparisonPage::ratio));
    LineChart factors =
        new LineChart(
            "Efficiency, by CPUs", CPUS, new Axis(Axis.Kind.LINEAR, ComparisonPage::ratio));
    for (int run = 0; run < comparison.entries().size(); run++) {
      Metrics metrics = comparison.metrics(run, region);
      double cpus = (double) metrics.totals().numCpus();
      speedup.add(
          Colour.IDEAL.named("ideal", "if nothing were lost"),
          cpus,
          comparison.idealSpeedup(run, region));
      addFactor(speedup, run, Colour.WHOLE, Scaling.Factor.SPEEDUP);
      addFactor(factors, run, Colour.WHOLE, Scaling.Factor.GLOBAL_EFFICIENCY);
      addFactor(factors, run, Colour.COMPUTING, Scaling.Factor.COMPUTATION_SCALABILITY);
      factors.add(
          Colour.of(Loss.Cause.UNEVEN_WORK)
              .named("Load balance", Terms.of(Factor.MPI_LOAD_BALANCE)),
          cpus,
          metrics.mpiLoadBalance().orElse(Double.NaN));
      factors.add(
          Colour.of(Loss.Cause.COMMUNICATION)
              .named("Communication efficiency", Terms.of(Factor.MPI_COMMUNICATION_EFFICIENCY)),
          cpus,
          metrics.mpiCommunicationEfficiency().orElse(Double.NaN));
    }
    page.beginSection(
        "scaling",
        "Scaling",
        "What more CPUs bring. An efficiency of 1.00 is perfect, and the one that falls most is what limits the speedup.");
    page.addMarkup(LineChart.sideBySide(speedup, factors));
  }

  private void addFactor(LineChart chart, int run, Colour colour, Scaling.Factor factor) {
    chart.add(
        colour.named(ComparisonTable.labelOf(factor), Terms.of(factor)),
        (double) comparison.metrics(run, region).totals().numCpus(),
        comparison.factor(factor, run, region).orElse(Double.NaN));
  }

  private static List<Series> parts() {
    return Stream.concat(
            Stream.of(USEFUL),
            Arrays.stream(Loss.Cause.values())
                .map(cause -> Colour.of(cause).named(Losses.subjectOf(cause), Terms.of(cause))))
        .toList();
  }

  private void addTimes() {
    StackedBarChart chart = new StackedBarChart("Elapsed time, by run", parts());
    for (int run = 0; run < comparison.entries().size(); run++) {
      Metrics metrics = comparison.metrics(run, region);
      DoubleStream losses =
          Arrays.stream(Loss.Cause.values()).mapToDouble(cause -> Losses.to(cause, metrics));
      chart.add(
          ComparisonTable.label(run),
          ComparisonTable.label(run),
          DoubleStream.concat(DoubleStream.of(Losses.usefulPerCpu(metrics)), losses).toArray());
    }
    page.beginSection(
        "times",
        "Where the time goes",
        "How the average CPU spends each run. A rank is one process of the job, and MPI is the library through which the ranks exchange data.");
    page.addMarkup(chart.markup());
  }

  private void addGrowth(Growth growth) {
    if (Stream.of(growth.regions(), growth.waits(), growth.functions(), growth.calls())
        .allMatch(List::isEmpty)) {
      return;
    }
    page.beginSection(
        "growth",
        "What grew",
        "What takes longer in the last run than the first run leads one to expect. The tables overlap: a wait is in an MPI call, and both may be in a region.");
    addGrowth(
        Column.text("Region", "a part of the program that its author has named"),
        growth.regions(),
        Column::figure);
    addGrowth(
        Column.code("Wait", "a call that waits for a late rank"), growth.waits(), Column::sampled);
    addGrowth(
        Column.code("Function", "without what it calls"), growth.functions(), Column::sampled);
    addGrowth(Column.code("MPI function", "with its waiting"), growth.calls(), Column::figure);
  }

  private void addGrowth(
      Column name, List<Growth.Item> items, BiFunction<String, String, Column> time) {
    new HtmlTable(
            name.heading(),
            name,
            time.apply(ComparisonTable.label(0), "the first run"),
            time.apply("Ideal", "if that scaled perfectly"),
            time.apply(ComparisonTable.label(comparison.entries().size() - 1), "the last run"),
            time.apply("Grew by", "beyond " + (comparison.scales() ? "the ideal" : "the first")))
        .addFirstTo(
            page,
            HtmlTable.rowsOf(
                items,
                item ->
                    List.of(
                        item.name(),
                        Units.time(item.before()),
                        comparison.scales() ? Units.time(item.ideal()) : "",
                        Units.time(item.after()),
                        Units.signedTime(item.excess()))),
            SHOWN,
            "row");
  }

  private void addFactors() {
    // The labels of the tree repeat, but their order is that of the rows.
    List<String> meanings =
        new ArrayList<>(
            List.of(
                "the threads that were measured",
                "the processes",
                "from start to end",
                Terms.of(Scaling.Factor.SPEEDUP),
                Terms.of(Scaling.Factor.GLOBAL_EFFICIENCY)));
    table
        .tree()
        .forEach(
            line ->
                meanings.add(
                    Terms.of(line.factor())
                        + (line.factor().isEstimate() ? "; from samples" : "")));
    EnumSet.range(Scaling.Factor.COMPUTATION_SCALABILITY, Scaling.Factor.FREQUENCY_SCALING)
        .forEach(factor -> meanings.add(Terms.of(factor)));
    page.beginSection(
        "factors",
        "Factors",
        "An efficiency is the share of the time that one kind of loss leaves, so 1.00 is perfect. The factors on one branch multiply to the factor above them. n/a is one that was not measured.");
    addByRun("Factor", table.factors(), meanings::get);
    if (!table.otherRegions().isEmpty()) {
      page.beginSection(
          "regions",
          "Regions",
          "A region is a part of the program that its author has named. Each figure is how many times as fast it is as in the first run.");
      addByRun("Region", table.speedups(MOST_REGIONS), row -> "");
    }
  }

  private void addByRun(String name, List<List<String>> rows, IntFunction<String> meanings) {
    List<Column> columns = new ArrayList<>(List.of(Column.text(name, "")));
    rows.get(0).stream().skip(1).forEach(label -> columns.add(Column.figure(label, "")));
    page.addMarkup(
        new HtmlTable(name + " by run", columns)
            .asGrid()
            .explainingRows((row, first) -> meanings.apply(row))
            .markup(
                rows.stream()
                    .skip(1)
                    .map(row -> row.stream().map(Html::withBranches).toList())
                    .toList()));
  }

  private void addChange(Change change) {
    String from = ComparisonTable.label(change.from());
    String to = ComparisonTable.label(change.to());
    page.beginSection(
        "change-" + change.to(),
        "From " + from + " to " + to,
        "The change in the elapsed time, and the parts that add up to it. The MPI functions after them are within those parts.");
    Map<String, String> meanings =
        parts().stream().collect(Collectors.toMap(Series::name, Series::meaning));
    meanings.put(change.elapsed().label(), "from start to end");
    page.addMarkup(
        new HtmlTable(
                "From " + from + " to " + to,
                Column.text("What changed", ""),
                Column.figure(from, ""),
                Column.figure(to, ""),
                Column.figure("Change", "below 0 is a gain"),
                Column.figure("Share", "of the earlier run"))
            .explainingRows((row, part) -> meanings.getOrDefault(part, MpiTerms.of(part)))
            .markup(
                ComparisonTable.of(change).stream()
                    .skip(1)
                    .map(row -> row.stream().map(String::strip).toList())
                    .toList()));
  }

  private static String ratio(double value) {
    return Units.format(value < 10 ? "%.2f" : "%,.0f", value);
  }
}
