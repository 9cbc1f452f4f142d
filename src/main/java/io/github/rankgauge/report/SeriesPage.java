package io.github.rankgauge.report;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Loss;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.internal.Scaling;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compared runs as one page. */
public final class SeriesPage {
  private static final int MOST_REGIONS = 50;
  private static final Plot.Axis CPUS = new Plot.Axis(2, cpus -> Units.format("%,.0f", cpus));

  private SeriesPage() {}

  /** Writes the page, about one region. */
  public static void write(Series series, String region, Writer out) throws IOException {
    SeriesTable table = new SeriesTable(series, region);
    Html page = new Html(table.heading());
    for (int run = 0; run < series.entries().size(); run++) {
      page.addNote(SeriesTable.label(run) + " " + series.entries().get(run).file());
    }
    series.notes().forEach(note -> page.addCard("warning", "", "", note));
    if (series.scales()) {
      page.addSection("Scaling", "<div class=\"plots\">" + plots(series, region) + "</div>");
    }
    page.addSection("Where the time goes", times(series, region));
    page.add("h2", "Factors");
    addTable(page, table.factors());
    if (!table.otherRegions().isEmpty()) {
      page.add("h2", "Regions");
      addTable(page, table.speedups(MOST_REGIONS));
    }
    for (Change change : series.changes(region)) {
      page.add(
          "h2",
          "From " + SeriesTable.label(change.from()) + " to " + SeriesTable.label(change.to()));
      addTable(page, SeriesTable.of(change));
    }
    page.writeTo(out);
  }

  private static String plots(Series series, String region) {
    Plot speedup = new Plot("Speedup, by CPUs", CPUS, new Plot.Axis(2, SeriesPage::ratio));
    Plot factors = new Plot("Efficiency, by CPUs", CPUS, new Plot.Axis(0, SeriesPage::ratio));
    double fewest = (double) series.metrics(0, region).totals().numCpus();
    for (int run = 0; run < series.entries().size(); run++) {
      Metrics metrics = series.metrics(run, region);
      double cpus = (double) metrics.totals().numCpus();
      double gained = series.factor(Scaling.Factor.SPEEDUP, run, region).orElse(Double.NaN);
      double global =
          series.factor(Scaling.Factor.GLOBAL_EFFICIENCY, run, region).orElse(Double.NaN);
      speedup.add("measured", cpus, gained);
      speedup.add("ideal", cpus, series.isWeak() ? 1 : cpus / fewest);
      factors.add("global", cpus, global);
      factors.add("communication", cpus, metrics.mpiCommunicationEfficiency().orElse(Double.NaN));
      factors.add("load balance", cpus, metrics.mpiLoadBalance().orElse(Double.NaN));
      factors.add(
          "computation",
          cpus,
          series.factor(Scaling.Factor.COMPUTATION_SCALABILITY, run, region).orElse(Double.NaN));
    }
    return speedup.markup() + factors.markup();
  }

  private static String times(Series series, String region) {
    Stacks chart =
        new Stacks(
            "The mean CPU of each run",
            Stream.concat(
                    Stream.of("Useful work"),
                    Arrays.stream(Loss.Cause.values()).map(Losses::subjectOf))
                .toList());
    for (int run = 0; run < series.entries().size(); run++) {
      Metrics metrics = series.metrics(run, region);
      double useful = Losses.usefulPerCpu(metrics);
      DoubleStream losses =
          Arrays.stream(Loss.Cause.values()).mapToDouble(cause -> Losses.to(cause, metrics));
      chart.add(
          SeriesTable.label(run),
          SeriesTable.label(run),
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
