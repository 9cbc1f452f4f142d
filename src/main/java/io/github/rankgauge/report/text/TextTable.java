package io.github.rankgauge.report.text;

import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.analysis.FunctionTime;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.NodeSummary;
import io.github.rankgauge.report.RunRows;
import io.github.rankgauge.report.Table;
import io.github.rankgauge.run.CallGroup;
import io.github.rankgauge.run.DeviceSummary;
import io.github.rankgauge.run.RankTable;
import io.github.rankgauge.run.Traffic;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One table of a report with all of its rows, and the columns that people read. */
public final class TextTable {
  private final Analysis analysis;
  private final Writer out;

  private TextTable(Analysis analysis, Writer out) {
    this.analysis = analysis;
    this.out = out;
  }

  public static void write(Analysis analysis, Table table, Writer out) throws IOException {
    new TextTable(analysis, out).write(table);
  }

  private void write(Table table) throws IOException {
    switch (table) {
      case REGIONS ->
          write(
              "Region,#Ranks,#Time,#Parallel,#Balance,#Comm.,#Serial.,#Transfer",
              Stream.concat(Stream.of(analysis.metrics()), analysis.otherRegions().stream())
                  .map(TextTable::cellsOf));
      case CALLS ->
          write(
              "Function,Region,#Up to,#Ranks,#Calls,#Time a rank,#Bytes",
              analysis.functions().stream().map(Map.Entry::getKey).flatMap(this::callRows));
      case RANKS ->
          write(
              "#Rank,Host,#Elapsed,#Useful,#MPI,#MPI calls",
              IntStream.range(0, analysis.result().ranks().rows()).mapToObj(this::rankRow));
      case NODES ->
          write(
              "Host,#Ranks,#Useful,#MPI,#Parallel,#Balance",
              analysis.result().nodes(analysis.run()).entrySet().stream().map(this::nodeRow));
      case GPUS ->
          write(
              "GPU,Host,Used by,#Kernels,#Copies,#Idle",
              DeviceSummary.of(analysis.run(), analysis.result()).stream().map(RunRows::of));
      case EXPECTED ->
          write(
              "Function,#Time a rank,#It needs,#Transfer,#Waiting",
              analysis.transfers().stream().map(split -> cellsOf(split, analysis.ranks())));
      case WAITS -> write(RunRows.WAIT_HEADINGS, analysis.waits().stream().map(RunRows::of));
      case FILES ->
          write(
              RunRows.FILE_HEADINGS,
              analysis.run().files().stream().map(file -> RunRows.of(file, analysis.run())));
      case MESSAGES ->
          write(
              RunRows.MESSAGE_HEADINGS,
              Traffic.largestFirst(analysis.run().traffic()).stream().map(RunRows::of));
    }
  }

  static List<String> cellsOf(FunctionTime split, double ranks) {
    boolean isSplit = split.isSplit();
    return List.of(
        Printable.name(split.function()),
        Units.time(split.time() / ranks),
        split.need().isPresent() ? Units.time(split.need().orElse(0) / ranks) : "n/a",
        isSplit ? Units.time(split.transfer() / ranks) : "n/a",
        isSplit ? Units.time(split.waiting() / ranks) : "n/a");
  }

  private static List<String> cellsOf(Metrics region) {
    return List.of(
        Printable.name(region.region()),
        Units.format("%,d", region.totals().numMpiRanks()),
        Units.time((double) region.totals().elapsedTime()),
        Units.efficiency(region.parallelEfficiency()),
        Units.efficiency(region.mpiLoadBalance()),
        Units.efficiency(region.mpiCommunicationEfficiency()),
        Units.efficiency(region.get(Factor.MPI_SERIALIZATION_EFFICIENCY)),
        Units.efficiency(region.get(Factor.MPI_TRANSFER_EFFICIENCY)));
  }

  private Stream<List<String>> callRows(String function) {
    List<CallGroup> groups = analysis.run().calls().getOrDefault(function, List.of());
    return analysis.within(groups).stream()
        .map(
            group ->
                List.of(
                    Printable.name(function),
                    Printable.name(group.region()),
                    Units.bytes((double) group.maxBytes()),
                    group.commSize() == 0 ? "" : Units.format("%,d", group.commSize()),
                    Units.format("%,d", group.sums().count()),
                    Units.time(group.sums().time() / analysis.ranks()),
                    Units.bytes(group.sums().bytes())));
  }

  private List<String> rankRow(int row) {
    RankTable ranks = analysis.result().ranks();
    return List.of(
        Integer.toString(ranks.rankAt(row)),
        Printable.name(analysis.run().hostOf(ranks.rankAt(row))),
        Units.time((double) ranks.column("elapsedTime")[row]),
        Units.time((double) ranks.column("usefulTime")[row]),
        Units.time((double) ranks.column("mpiTime")[row]),
        Units.format("%,d", ranks.column("numMpiCalls")[row]));
  }

  private List<String> nodeRow(Map.Entry<Integer, NodeSummary> entry) {
    NodeSummary node = entry.getValue();
    return List.of(
        Printable.name(analysis.run().hosts().get(entry.getKey())),
        Units.format("%,d", node.numMpiRanks()),
        Units.time(node.usefulTime()),
        Units.time(node.waitingTime()),
        Units.efficiency(node.parallelEfficiency()),
        Units.efficiency(node.loadBalance()));
  }

  private void write(String headings, Stream<List<String>> rows) throws IOException {
    write(List.of(headings.split(",", -1)), rows);
  }

  private void write(List<String> headings, Stream<List<String>> rows) throws IOException {
    List<List<String>> lines = new ArrayList<>();
    lines.add(headings.stream().map(heading -> heading.replace("#", "")).toList());
    rows.forEach(lines::add);
    int[] widths = new int[headings.size()];
    for (List<String> line : lines) {
      for (int column = 0; column < widths.length; column++) {
        widths[column] = Math.max(widths[column], line.get(column).length());
      }
    }
    for (List<String> line : lines) {
      StringBuilder text = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        String cell = line.get(column);
        String padding = " ".repeat(widths[column] - cell.length());
        text.append(headings.get(column).startsWith("#") ? padding + cell : cell + padding);
        text.append("  ");
      }
      out.write(text.toString().stripTrailing() + "\n");
    }
  }
}
