package io.github.rankgauge.report.text;

import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.analysis.FunctionTime;
import io.github.rankgauge.analysis.HotFunction;
import io.github.rankgauge.analysis.Wait;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.NodeSummary;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.metrics.internal.FactorTree;
import io.github.rankgauge.report.LastCalls;
import io.github.rankgauge.report.RunRows;
import io.github.rankgauge.report.Tables;
import io.github.rankgauge.run.CallSums;
import io.github.rankgauge.run.DeviceSummary;
import io.github.rankgauge.run.FileUse;
import io.github.rankgauge.run.RankTable;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The report for people: one screen, whatever the number of ranks, regions and functions. */
public final class TextReport {
  private static final int BAR_WIDTH = 20;
  private static final int ROWS = 5;
  private static final int ROWS_BESIDE_LARGE_TREE = 3;
  private static final int LARGE_TREE = 8;
  private static final int MOST_GPUS = 4;
  private static final int MOST_RANKS = 16;
  private static final int WAITS = 3;
  private static final double LEAST_WAIT = 0.01;

  private final Analysis analysis;
  private final Totals totals;
  private final List<FactorTree.Line> tree;
  private final int rows;
  private final StringBuilder text = new StringBuilder();

  private TextReport(Analysis analysis) {
    this.analysis = analysis;
    totals = analysis.result().totals();
    tree = FactorTree.of(analysis.metrics());
    rows = tree.size() > LARGE_TREE ? ROWS_BESIDE_LARGE_TREE : ROWS;
  }

  /** The whole text. */
  public static String of(Analysis analysis) {
    TextReport page = new TextReport(analysis);
    analysis.run().hang().ifPresent(hang -> page.text.append(Conclusion.ofHang(analysis, hang)));
    page.text.append(
        Lines.wrapped(
            Printable.name(analysis.run().program())
                + (analysis.isWholeRun() ? ": " : ", ")
                + Tables.heading(analysis)));
    page.factors();
    page.withinUsefulTime();
    page.functions();
    page.transfers();
    page.waits();
    page.files();
    page.hottest();
    page.ranks();
    page.gpus();
    page.regions();
    page.bandwidths();
    page.lastCalls();
    return page.text + Conclusion.of(analysis);
  }

  private void factors() {
    line("");
    for (FactorTree.Line factor : tree) {
      OptionalDouble value = analysis.metrics().get(factor.factor());
      int filled = (int) Math.round(BAR_WIDTH * Math.max(0, Math.min(1, value.orElse(0))));
      String bar = value.isEmpty() ? "" : "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled);
      String error = RunRows.errorOf(analysis.metrics(), factor.factor());
      line("%-30s %5s  %s  %s", factor.label(), Units.efficiency(value), bar, error);
    }
    RunRows.clocksOf(analysis).ifPresent(clocks -> line("%s", clocks));
    RunRows.overheadOf(analysis).ifPresent(overhead -> line("%s", overhead));
  }

  private void withinUsefulTime() {
    double ranks = analysis.ranks();
    if (totals.gcTime() > 0) {
      line("%-26s %9s  a rank", "Garbage collection pauses", Units.time(totals.gcTime() / ranks));
    }
    RunRows.fileTimeOf(totals).ifPresent(shares -> line("%s", shares));
    if (totals.cycles() > 0 && totals.usefulTime() > 0) {
      line(
          "%-30s %5.2f  at %.2f GHz",
          "Instructions per cycle",
          totals.instructions() / totals.cycles(),
          totals.cycles() / totals.usefulTime());
    }
  }

  private void lastCalls() {
    List<List<String>> groups = LastCalls.rows(analysis.run());
    if (!groups.isEmpty()) {
      line("");
      Stream.concat(Stream.of(LastCalls.HEADINGS), groups.stream().limit(rows))
          .forEach(row -> line("%-35s %s", row.toArray()));
      if (groups.size() > rows) {
        line("and %,d more: see --format json", groups.size() - rows);
      }
    }
  }

  private void functions() {
    List<Map.Entry<String, CallSums>> functions = analysis.functions();
    if (functions.isEmpty()) {
      return;
    }
    String columns = "%-30s %15s %13s %7s %11s";
    line("");
    line(
        columns,
        analysis.isWholeRun() ? "MPI function" : "MPI function (innermost here)",
        "calls",
        "time a rank",
        "share",
        "bytes");
    for (Map.Entry<String, CallSums> function :
        functions.subList(0, Math.min(rows, functions.size()))) {
      CallSums sums = function.getValue();
      double perRank = sums.time() / analysis.ranks();
      line(
          columns,
          Printable.name(function.getKey()),
          Units.format("%,d", sums.count()),
          Units.time(perRank),
          Units.format("%.1f%%", 100 * perRank / (double) Math.max(1, totals.elapsedTime())),
          sums.bytes() == 0 ? "-" : Units.bytes(sums.bytes()));
    }
  }

  private void transfers() {
    if (analysis.transfers().isEmpty()) {
      return;
    }
    String columns = "%-26s %13s %12s %12s %12s";
    DoubleFunction<String> perRank = nanos -> Units.time(nanos / analysis.ranks());
    line("");
    line(columns, "Against the machine", "time a rank", "it needs", "transfer", "waiting");
    for (FunctionTime split : analysis.transfers().stream().limit(rows).toList()) {
      line(columns, TextTable.cellsOf(split, analysis.ranks()).toArray());
    }
    line(
        columns,
        "All of MPI",
        perRank.apply(analysis.sumOfTransfers(FunctionTime::time)),
        perRank.apply(analysis.sumOfTransfers(split -> split.need().orElse(0))),
        perRank.apply(analysis.sumOfTransfers(FunctionTime::transfer)),
        perRank.apply(analysis.sumOfTransfers(FunctionTime::waiting)));
  }

  private void waits() {
    double least = LEAST_WAIT * (double) totals.elapsedTime() / Units.NANOS_PER_SECOND;
    List<Wait> waits =
        analysis.waits().stream().filter(wait -> wait.seconds() >= least).limit(WAITS).toList();
    if (waits.isEmpty()) {
      return;
    }
    String columns = "%-44s %11s %11s %11s";
    line("");
    line(columns, "Waiting in", "time a rank", "ranks", "for ranks");
    for (Wait wait : waits) {
      List<String> cells = RunRows.of(wait);
      line(
          columns,
          Printable.shortened(cells.get(0) + wait.site().map(site -> " at " + site).orElse(""), 44),
          cells.get(2),
          Printable.shortened(cells.get(3), 11),
          Printable.shortened(cells.get(4), 11));
    }
  }

  private void files() {
    if (!analysis.isWholeRun() || RunRows.fileTimeOf(totals).isEmpty()) {
      return;
    }
    String columns = "%-28s %7s %9s %9s %11s %11s";
    line("");
    line(columns, "File", "ranks", "read", "written", "calls", "time a rank");
    for (FileUse file : analysis.run().files().stream().limit(WAITS).toList()) {
      List<String> cells = RunRows.of(file, analysis.run());
      line(
          columns,
          Printable.shortened(cells.get(0), 28),
          Printable.shortened(cells.get(1), 7),
          cells.get(2),
          cells.get(3),
          cells.get(4),
          cells.get(5));
    }
  }

  private void hottest() {
    List<HotFunction> functions = analysis.hottest();
    if (functions.isEmpty()) {
      return;
    }
    String columns = "%-40s %6s  %s";
    line("");
    line(columns, "Hottest function", "share", "");
    for (HotFunction function : functions.subList(0, Math.min(rows, functions.size()))) {
      List<String> cells = RunRows.of(function);
      line(
          columns,
          Printable.frame(cells.get(0), 40),
          cells.get(1),
          Printable.frame(cells.get(2), 31));
    }
  }

  private void bandwidths() {
    List<Metrics> regions =
        analysis.regions().stream()
            .filter(name -> analysis.isWholeRun() || name.equals(analysis.metrics().region()))
            .filter(name -> analysis.bytesPerSecond(name).isPresent())
            .map(analysis::region)
            .sorted(Comparator.comparingLong(region -> -region.totals().elapsedTime()))
            .limit(rows)
            .toList();
    if (regions.isEmpty()) {
      return;
    }
    String columns = "%-26s %13s %12s %25s";
    String unknown = analysis.hasMachine() ? "n/a" : "see --machine";
    line("");
    line(columns, "Memory traffic", "bytes", "bandwidth", "share of STREAM's triad");
    for (Metrics region : regions) {
      OptionalDouble share = analysis.streamShare(region.region());
      line(
          columns,
          Printable.name(region.region()),
          Units.bytes(region.totals().bytesMoved()),
          Units.rate(analysis.bytesPerSecond(region.region()).orElse(0)),
          share.isPresent() ? Units.format("%.0f%%", 100 * share.getAsDouble()) : unknown);
    }
  }

  private void ranks() {
    double[] work = analysis.result().workPerCpu();
    if (work.length < 2) {
      return;
    }
    List<Integer> byWork =
        IntStream.range(0, work.length)
            .boxed()
            .sorted(Comparator.comparingDouble(row -> -work[row]))
            .toList();
    line("");
    rank("Busiest", byWork.get(0));
    rank("Idlest", byWork.get(work.length - 1));
    mpiTimes();
    RunRows.memoryOf(analysis).ifPresent(memory -> line("%s", memory));
    Map<Integer, NodeSummary> nodes = analysis.result().nodes(analysis.run());
    if (nodes.size() > 1) {
      Map.Entry<Integer, NodeSummary> worst =
          Collections.min(
              nodes.entrySet(),
              Comparator.comparingDouble(node -> node.getValue().parallelEfficiency().orElse(1)));
      line(
          "%-43s efficiency %s, balance %s",
          "Idlest  node " + Printable.name(analysis.run().hosts().get(worst.getKey())),
          Units.efficiency(worst.getValue().parallelEfficiency()),
          Units.efficiency(worst.getValue().loadBalance()));
    }
  }

  private void mpiTimes() {
    RankTable ranks = analysis.result().ranks();
    long[] times = ranks.column("mpiTime");
    LongSummaryStatistics all = Arrays.stream(times).summaryStatistics();
    text.append(
        Lines.wrapped(
                times.length > MOST_RANKS
                    ? "MPI time: %s to %s; --table ranks has each rank's."
                        .formatted(
                            Units.time((double) all.getMin()), Units.time((double) all.getMax()))
                    : IntStream.range(0, times.length)
                        .mapToObj(
                            row ->
                                ranks.rankAt(row)
                                    + ":~"
                                    + Units.time((double) times[row]).replace(' ', '~'))
                        .collect(Collectors.joining(", ", "MPI time of rank ", "")))
            .replace('~', ' '));
  }

  private void rank(String title, int row) {
    int rank = analysis.result().ranks().rankAt(row);
    NodeSummary own = analysis.result().summaryAt(row);
    line(
        "%-43s useful %s, lost %s",
        Units.format(
            "%-7s rank %d on %s",
            title, rank, Printable.shortened(analysis.run().hostOf(rank), 20)),
        Units.time(own.usefulTime()),
        Units.time(own.waitingTime()));
  }

  /** Where they do not all fit, the busiest and the idlest. */
  private void gpus() {
    List<DeviceSummary> gpus =
        DeviceSummary.of(analysis.run(), analysis.result()).stream()
            .sorted(Comparator.comparingLong(gpu -> -gpu.gpuUsefulTime()))
            .toList();
    if (gpus.isEmpty()) {
      return;
    }
    String columns = "%-32s %12s %10s %10s %10s";
    boolean all = gpus.size() <= MOST_GPUS;
    line("");
    line(
        columns,
        all ? "GPU" : Units.format("Busiest and idlest of %,d GPUs", gpus.size()),
        "used by",
        "kernels",
        "copies",
        "idle");
    for (DeviceSummary gpu : all ? gpus : List.of(gpus.get(0), gpus.get(gpus.size() - 1))) {
      line(
          columns,
          gpu.uuid().substring(0, 8) + " on " + Printable.shortened(gpu.host(), 20),
          gpu.users(),
          Units.time((double) gpu.gpuUsefulTime()),
          Units.time((double) gpu.gpuCommunicationTime()),
          Units.time((double) gpu.gpuInactiveTime()));
    }
  }

  private void regions() {
    List<Metrics> regions = analysis.otherRegions();
    if (regions.isEmpty()) {
      return;
    }
    String columns = "%-24s %10s %8s %8s %5s %7s %6s %5s";
    int world = analysis.run().nodeOfRank().size();
    line("");
    line(columns, "Region", "ranks", "time", "parallel", "comm.", "balance", "serial", "trans");
    for (Metrics region : regions.subList(0, Math.min(rows, regions.size()))) {
      long ranks = region.totals().numMpiRanks();
      line(
          columns,
          Printable.shortened(region.region(), 24),
          ranks + (ranks < world ? " of " + world : ""),
          Units.time((double) region.totals().elapsedTime()),
          Units.efficiency(region.parallelEfficiency()),
          Units.efficiency(region.mpiCommunicationEfficiency()),
          Units.efficiency(region.mpiLoadBalance()),
          Units.efficiency(region.get(Factor.MPI_SERIALIZATION_EFFICIENCY)),
          Units.efficiency(region.get(Factor.MPI_TRANSFER_EFFICIENCY)));
    }
    if (regions.size() > rows) {
      line("and %,d more: see --region NAME, or --table regions", regions.size() - rows);
    }
  }

  private void line(String pattern, Object... arguments) {
    text.append(Lines.line(pattern, arguments));
  }
}
