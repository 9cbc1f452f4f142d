package io.github.rankgauge.report.html;

import io.github.rankgauge.analysis.Change;
import io.github.rankgauge.analysis.Losses;
import io.github.rankgauge.analysis.RunComparison;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Loss;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.internal.Scaling;
import io.github.rankgauge.report.ComparisonTable;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compared runs as one page. */
public final class ComparisonPage {
  private static final int MOST_REGIONS = 50;
  private static final LineChart.Axis CPUS =
      new LineChart.Axis(2, cpus -> Units.format("%,.0f", cpus));

  private ComparisonPage() {}

  /** Writes the page, about one region. */
  public static void write(RunComparison comparison, String region, Writer out) throws IOException {
    ComparisonTable table = new ComparisonTable(comparison, region);
    Html page = new Html(table.heading());
    for (int run = 0; run < comparison.entries().size(); run++) {
      page.addNote(ComparisonTable.label(run) + " " + comparison.entries().get(run).file());
    }
    comparison.notes().forEach(note -> page.addCard("warning", "", "", note));
    if (comparison.scales()) {
      page.addSection("Scaling", "<div class=\"plots\">" + plots(comparison, region) + "</div>");
    }
    page.addSection("Where the time goes", times(comparison, region));
    page.add("h2", "Factors");
    addTable(page, table.factors());
    if (!table.otherRegions().isEmpty()) {
      page.add("h2", "Regions");
      addTable(page, table.speedups(MOST_REGIONS));
    }
    for (Change change : comparison.changes(region)) {
      String from = ComparisonTable.label(change.from());
      page.add("h2", "From " + from + " to " + ComparisonTable.label(change.to()));
      addTable(page, ComparisonTable.of(change));
    }
    page.writeTo(out);
  }

  private static String plots(RunComparison comparison, String region) {
    LineChart speedup =
        new LineChart("Speedup, by CPUs", CPUS, new LineChart.Axis(2, ComparisonPage::ratio));
    LineChart factors =
        new LineChart("Efficiency, by CPUs", CPUS, new LineChart.Axis(0, ComparisonPage::ratio));
    double fewest = (double) comparison.metrics(0, region).totals().numCpus();
    for (int run = 0; run < comparison.entries().size(); run++) {
      Metrics metrics = comparison.metrics(run, region);
      double cpus = (double) metrics.totals().numCpus();
      double gained = comparison.factor(Scaling.Factor.SPEEDUP, run, region).orElse(Double.NaN);
      double global =
          comparison.factor(Scaling.Factor.GLOBAL_EFFICIENCY, run, region).orElse(Double.NaN);
      var computation = comparison.factor(Scaling.Factor.COMPUTATION_SCALABILITY, run, region);
      speedup.add("measured", cpus, gained);
      speedup.add("ideal", cpus, comparison.isWeak() ? 1 : cpus / fewest);
      factors.add("global", cpus, global);
      factors.add("communication", cpus, metrics.mpiCommunicationEfficiency().orElse(Double.NaN));
      factors.add("load balance", cpus, metrics.mpiLoadBalance().orElse(Double.NaN));
      factors.add("computation", cpus, computation.orElse(Double.NaN));
    }
    return speedup.markup() + factors.markup();
  }

  private static String times(RunComparison comparison, String region) {
    StackedBarChart chart =
        new StackedBarChart(
            "The mean CPU of each run",
            Stream.concat(
                    Stream.of("Useful work"),
                    Arrays.stream(Loss.Cause.values()).map(Losses::subjectOf))
                .toList());
    for (int run = 0; run < comparison.entries().size(); run++) {
      Metrics metrics = comparison.metrics(run, region);
      double useful = Losses.usefulPerCpu(metrics);
      DoubleStream losses =
          Arrays.stream(Loss.Cause.values()).mapToDouble(cause -> Losses.to(cause, metrics));
      chart.add(
          ComparisonTable.label(run),
          ComparisonTable.label(run),
          DoubleStream.concat(DoubleStream.of(useful), losses).toArray());
    }
    return chart.markup();
  }

  private static void addTable(Html page, List<List<String>> rows) {
    List<String> top = rows.get(0);
    page.addTable(
        IntStream.range(0, top.size())
            .mapToObj(column -> (column == 0 ? "=" : "#") + top.get(column))
            .toList(),
        rows.stream().skip(1).map(row -> row.stream().map(Html::withBranches).toList()).toList());
  }

  private static String ratio(double value) {
    return Units.format(value < 10 ? "%.2f" : "%,.0f", value);
  }
}
