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
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A machine model, or benchmarks beside their yardsticks, as one page. */
public final class BenchPage {
  private static final Axis BYTES = new Axis(Axis.Kind.DOUBLING, Units::bytes);
  private static final Axis SECONDS = new Axis(Axis.Kind.LOGARITHMIC, Units::seconds);
  private static final Axis RATE = new Axis(Axis.Kind.LOGARITHMIC, Units::rate);
  private static final Axis RATIO =
      new Axis(Axis.Kind.LINEAR, ratio -> Units.format("%.2f", ratio));

  /** Tables that share their charts. */
  private enum Group {
    MEMORY(
        "Memory",
        "How fast a rank works through arrays of each size, by the STREAM benchmark. Small arrays stay in the caches, and large ones show the speed of main memory."),
    MESSAGES(
        "Messages",
        "How long a message of each size takes. Each time is one way: half of a round trip. The time of the smallest message is the latency."),
    COPIES("Copies", "How long it takes to copy data between the computer's memory and the GPU's."),
    COLLECTIVES("Collectives", "How long a call takes in which all ranks take part.");

    private final String heading;
    private final String explanation;

    Group(String heading, String explanation) {
      this.heading = heading;
      this.explanation = explanation;
    }

    static Group of(Table table) {
      String name = table.name();
      if (name.contains("stream")) {
        return MEMORY;
      }
      return name.matches(".*(pingpong.*|halo)")
          ? MESSAGES
          : name.endsWith("load") ? COPIES : COLLECTIVES;
    }
  }

  private BenchPage() {}

  /** Each group of tables as time and as bandwidth. */
  public static void write(MachineModel model, Writer out) throws IOException {
    Html page = new Html("Machine model");
    model.identity().toString().lines().forEach(page::addNote);
    model.warnings().forEach(page::addWarning);
    page.beginSection(
        "tables",
        "Overview",
        "What this machine can deliver. A rank is one process of an MPI job. A message's least time is its latency, which is half of a round trip.");
    page.addMarkup(
        new HtmlTable(
                "Overview",
                Column.code("Benchmark", ""),
                Column.figure("Least time", "at the smallest size"),
                Column.figure("Largest size", "that was measured"),
                Column.figure("Bandwidth", "the bytes a second of one rank, at that size"))
            .explainingRows((row, table) -> meaningOf(table))
            .markup(model.tables().values().stream().map(BenchPage::rowOf).toList()));
    for (boolean ofGpu : new boolean[] {false, true}) {
      for (Group group : Group.values()) {
        List<Table> tables =
            model.tables().values().stream()
                .filter(table -> table.last().bytes() > 0 && Group.of(table) == group)
                .filter(table -> table.name().startsWith("device.") == ofGpu)
                .toList();
        if (!tables.isEmpty()) {
          String heading = group.heading + (ofGpu ? " of the GPU" : "");
          page.beginSection(
              heading.toLowerCase(Locale.ROOT).replace(' ', '-'), heading, group.explanation);
          addGroup(page, heading, tables);
        }
      }
    }
    page.writeTo(out);
  }

  /** A table, and plots of those that have sizes. */
  public static void write(List<Comparison> results, Writer out) throws IOException {
    Html page = new Html("Benchmarks");
    page.beginSection(
        "results",
        "Results",
        "Each operation was timed in turn with a yardstick: the same work, done in the usual way. A ping-pong's time is one way: half of a round trip.");
    List<String> sized =
        results.stream()
            .filter(result -> result.bytes() > 0)
            .map(Comparison::name)
            .distinct()
            .sorted()
            .toList();
    for (int first = 0; first < sized.size(); first += Series.COLOURS) {
      page.addMarkup(
          plotsOf(results, sized.subList(first, Math.min(first + Series.COLOURS, sized.size()))));
    }
    page.addMarkup(
        new HtmlTable(
                "Results",
                Column.text("Benchmark", "and its size"),
                Column.figure("Median", "the middle one of its times"),
                Column.figure("Spread", "of the middle half of them"),
                Column.figure("Yardstick", "its time"),
                Column.figure("Ratio", "below 1 is faster than the yardstick"),
                Column.figure("95% interval", "where the true ratio lies"),
                Column.figure("Heap", "the Java objects of one call"),
                Column.text("The yardstick", "what it is"))
            .markup(
                results.stream()
                    .map(
                        result ->
                            Stream.concat(
                                    Tables.cellsOf(result).stream(), Stream.of(result.yardstick()))
                                .toList())
                    .toList()));
    page.writeTo(out);
  }

  private static void addGroup(Html page, String name, List<Table> tables) {
    LineChart times = new LineChart("Time, by size", BYTES, SECONDS);
    LineChart rates = new LineChart("A rank's bandwidth, by size", BYTES, RATE);
    for (int i = 0; i < tables.size(); i++) {
      Table table = tables.get(i);
      Series series = Series.numbered(i, table.name());
      for (Point point : table.points()) {
        times.add(series, (double) point.bytes(), point.seconds());
        rates.add(series, (double) point.bytes(), table.bytesPerSecond(point.bytes()));
      }
    }
    page.addMarkup(LineChart.sideBySide(times, rates));
    page.addMarkup(
        "<div class=\"plots\">"
            + bySize(name, "time", tables, (table, point) -> Units.seconds(point.seconds()))
            + bySize(name, "bandwidth", tables, (table, point) -> rateOf(table, point.bytes()))
            + "</div>");
  }

  /** A column for each table, and a row for each size that one of them has. */
  private static String bySize(
      String name, String quantity, List<Table> tables, BiFunction<Table, Point, String> cell) {
    List<Column> columns = new ArrayList<>(List.of(Column.figure("Size", "")));
    SortedMap<Long, List<String>> rows = new TreeMap<>();
    for (Table table : tables) {
      for (Point point : table.points()) {
        List<String> row =
            rows.computeIfAbsent(
                point.bytes(), size -> new ArrayList<>(Collections.nCopies(1 + tables.size(), "")));
        row.set(0, Units.bytes((double) point.bytes()));
        row.set(columns.size(), cell.apply(table, point));
      }
      columns.add(Column.figure(table.name().replace("collective.", ""), quantity));
    }
    return new HtmlTable(name + ": " + quantity + " by size", columns)
        .asGrid()
        .markup(List.copyOf(rows.values()));
  }

  private static String plotsOf(List<Comparison> results, List<String> names) {
    LineChart times = new LineChart("Time, by size", BYTES, SECONDS);
    LineChart ratios = new LineChart("Over the yardstick's time, by size", BYTES, RATIO);
    for (Comparison result : results.stream().filter(any -> names.contains(any.name())).toList()) {
      Series series = Series.numbered(names.indexOf(result.name()), result.name());
      times.add(series, (double) result.bytes(), result.seconds());
      ratios.add(series, (double) result.bytes(), result.ratio());
    }
    return LineChart.sideBySide(times, ratios);
  }

  private static List<String> rowOf(Table table) {
    long largest = table.last().bytes();
    return List.of(
        table.name(),
        Units.seconds(table.seconds(0)),
        largest > 0 ? Units.bytes((double) largest) : "",
        rateOf(table, largest));
  }

  private static String rateOf(Table table, long bytes) {
    double rate = table.bytesPerSecond(bytes);
    return rate > 0 && Double.isFinite(rate) ? Units.rate(rate) : "";
  }

  private static String meaningOf(String table) {
    String name = table.replaceFirst("^device\\.", "");
    String meaning =
        switch (name) {
          case "stream.copy" -> "copies one array to another";
          case "stream.scale" -> "multiplies an array by a number";
          case "stream.add" -> "adds two arrays";
          case "stream.triad" -> "adds a multiple of one array to another";
          case "launch" -> "starts and ends parallel work that is empty";
          case "launch.team" -> "the same for a team of Java threads";
          case "pingpong" -> "a message within one computer: half of a round trip";
          case "pingpong.remote" -> "a message between two computers: half of a round trip";
          case "halo" -> "an exchange with all neighbouring ranks: half of a round trip";
          case "upload" -> "copies data to the GPU";
          case "download" -> "copies data from the GPU";
          default -> MpiTerms.of(name.replaceFirst("^collective\\.", ""));
        };
    return name.equals(table) ? meaning : meaning + "; in the GPU's memory";
  }
}
