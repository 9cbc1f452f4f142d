package io.github.rankgauge.report.html;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.machine.Point;
import io.github.rankgauge.machine.Table;
import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.report.Tables;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A machine model, or benchmarks beside their yardsticks, as one page. */
public final class BenchPage {
  private static final LineChart.Axis BYTES = new LineChart.Axis(2, Units::bytes);
  private static final LineChart.Axis SECONDS = new LineChart.Axis(10, Units::seconds);
  private static final LineChart.Axis RATE = new LineChart.Axis(10, Units::rate);

  private BenchPage() {}

  /** Each group of tables as time and as bandwidth. */
  public static void write(MachineModel model, Writer out) throws IOException {
    Html page = new Html("Machine model");
    model.identity().toString().lines().forEach(page::addNote);
    model.warnings().forEach((id, message) -> page.addCard("warning", id, "", message));
    page.add("h2", "Tables");
    page.addTable(
        List.of("Table", "#Least time", "#Largest size", "#Bandwidth of a rank there"),
        model.tables().values().stream().map(BenchPage::rowOf).toList());
    Map<String, List<Table>> groups =
        model.tables().values().stream()
            .filter(table -> table.last().bytes() > 0)
            .collect(
                Collectors.groupingBy(BenchPage::groupOf, LinkedHashMap::new, Collectors.toList()));
    groups.forEach(
        (group, tables) -> {
          LineChart times = new LineChart("Time, by size", BYTES, SECONDS);
          LineChart rates = new LineChart("A rank's bandwidth, by size", BYTES, RATE);
          for (Table table : tables) {
            for (Point point : table.points()) {
              times.add(table.name(), (double) point.bytes(), point.seconds());
              rates.add(table.name(), (double) point.bytes(), table.bytesPerSecond(point.bytes()));
            }
          }
          page.addSection(group, sideBySide(times, rates));
        });
    page.writeTo(out);
  }

  /** A table, and plots of those that have sizes. */
  public static void write(List<Comparison> results, Writer out) throws IOException {
    Html page = new Html("Benchmarks");
    StackedBarChart unsized =
        new StackedBarChart(
            "Those with no size, numbered as in the table", List.of("Rankgauge", "yardstick"));
    List<List<String>> rows = new ArrayList<>();
    for (Comparison result : results) {
      String number = Integer.toString(rows.size() + 1);
      if (result.bytes() == 0) {
        unsized.add(number, result.name(), result.seconds() * Units.NANOS_PER_SECOND, 0);
        unsized.add("", result.name(), 0, result.yardstickSeconds() * Units.NANOS_PER_SECOND);
      }
      rows.add(
          Stream.concat(
                  Stream.of(number),
                  Stream.concat(Tables.cellsOf(result).stream(), Stream.of(result.yardstick())))
              .toList());
    }
    page.addMarkup(plotsOf(results) + unsized.markup());
    page.addTable(
        List.of(
            "#",
            "=Benchmark",
            "#Median",
            "#Spread",
            "#Yardstick",
            "#Ratio",
            "#95% interval",
            "#Heap",
            "The yardstick"),
        rows);
    page.writeTo(out);
  }

  /** A pair of plots for each so many benchmarks as there are colours. */
  private static String plotsOf(List<Comparison> results) {
    List<String> names =
        results.stream()
            .filter(result -> result.bytes() > 0)
            .map(Comparison::name)
            .distinct()
            .sorted()
            .toList();
    StringBuilder markup = new StringBuilder();
    for (int first = 0; first < names.size(); first += Svg.COLOURS) {
      List<String> some = names.subList(first, Math.min(first + Svg.COLOURS, names.size()));
      LineChart times = new LineChart("Time, by size", BYTES, SECONDS);
      LineChart ratios =
          new LineChart(
              "Over the yardstick's time, by size",
              BYTES,
              new LineChart.Axis(0, ratio -> Units.format("%.2f", ratio)));
      for (Comparison result : results.stream().filter(any -> some.contains(any.name())).toList()) {
        times.add(result.name(), (double) result.bytes(), result.seconds());
        ratios.add(result.name(), (double) result.bytes(), result.ratio());
      }
      markup.append(sideBySide(times, ratios));
    }
    return markup.toString();
  }

  private static String sideBySide(LineChart left, LineChart right) {
    String both = left.markup() + right.markup();
    return both.isEmpty() ? "" : "<div class=\"plots\">" + both + "</div>";
  }

  private static List<String> rowOf(Table table) {
    long largest = table.last().bytes();
    double rate = table.bytesPerSecond(largest);
    return List.of(
        table.name(),
        Units.seconds(table.seconds(0)),
        largest > 0 ? Units.bytes((double) largest) : "",
        rate > 0 && Double.isFinite(rate) ? Units.rate(rate) : "");
  }

  private static String groupOf(Table table) {
    String name = table.name();
    String kind =
        name.contains("stream")
            ? "Memory"
            : name.matches(".*(pingpong.*|halo)")
                ? "Messages"
                : name.endsWith("load") ? "Copies" : "Collectives";
    return name.startsWith("device.") ? kind + " of the GPU" : kind;
  }
}
