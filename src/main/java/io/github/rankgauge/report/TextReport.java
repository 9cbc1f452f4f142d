package io.github.rankgauge.report;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.metrics.NodeSummary;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.metrics.internal.FactorTree;
import io.github.rankgauge.monitor.internal.CallGroup;
import io.github.rankgauge.monitor.internal.Ending;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.StringJoiner;

/** The report for people: one screen, whatever the number of ranks, regions and functions. */
public final class TextReport {
  private static final int BAR_WIDTH = 20;
  private static final int ROWS = 5;
  private static final int ROWS_BESIDE_LARGE_TREE = 3;
  private static final int LARGE_TREE = 6;
  private static final int FINDINGS = 3;
  private static final int MOST_GPUS = 4;

  private final Report report;
  private final Totals totals;
  private final List<FactorTree.Line> tree;
  private final int rows;
  private final StringBuilder text = new StringBuilder();

  private TextReport(Report report) {
    this.report = report;
    totals = report.result().totals();
    tree = FactorTree.of(report.metrics());
    rows = tree.size() > LARGE_TREE ? ROWS_BESIDE_LARGE_TREE : ROWS;
  }

  /** The whole text. */
  public static String of(Report report) {
    TextReport page = new TextReport(report);
    page.text.append(
        Texts.wrapped(
            name(report.run().program())
                + (report.isWholeRun() ? ": " : ", ")
                + headingOf(report)));
    page.factors();
    page.hidden();
    page.functions();
    page.text.append(ExpectationText.transfers(report, page.rows));
    page.ranks();
    page.gpus();
    page.regions();
    page.text.append(ExpectationText.bandwidths(report, page.rows));
    page.lastCalls();
    page.conclusion();
    return page.text.toString();
  }

  /** The region, its time and its resources. */
  static String headingOf(Report report) {
    Totals totals = report.result().totals();
    int world = report.run().nodeOfRank().size();
    StringJoiner resources = new StringJoiner(", ");
    resources.add(
        (totals.numMpiRanks() < world ? Units.format("%,d of ", totals.numMpiRanks()) : "")
            + Units.count(world, "rank"));
    if (totals.numCpus() > totals.numMpiRanks()) {
      resources.add(Units.count(totals.numCpus(), "thread"));
    }
    if (totals.numGpus() > 0) {
      resources.add(Units.count(totals.numGpus(), "GPU"));
    }
    resources.add(Units.count(totals.numNodes(), "node"));
    return "%s%s on %s%s"
        .formatted(
            report.isWholeRun() ? "" : "region " + name(report.region()) + ": ",
            Units.time((double) totals.elapsedTime()),
            resources,
            report.model() == Model.HYBRID_V2 ? "" : " (model " + report.model() + ")");
  }

  private void factors() {
    line("");
    for (FactorTree.Line factor : tree) {
      OptionalDouble value = report.metrics().get(factor.factor());
      int filled = (int) Math.round(BAR_WIDTH * Math.max(0, Math.min(1, value.orElse(0))));
      String bar = value.isEmpty() ? "" : "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled);
      line("%-30s %5s  %s", factor.label(), Units.efficiency(value), bar);
    }
  }

  /** What lies within useful time. */
  private void hidden() {
    double ranks = report.ranks();
    if (totals.gcTime() > 0) {
      line("%-26s %9s  a rank", "Garbage collection pauses", Units.time(totals.gcTime() / ranks));
    }
    if (totals.cycles() > 0 && totals.usefulTime() > 0) {
      line(
          "%-30s %5.2f  at %.2f GHz",
          "Instructions per cycle",
          totals.instructions() / totals.cycles(),
          totals.cycles() / totals.usefulTime());
    }
  }

  private void lastCalls() {
    List<Ending.LastCall> calls = report.run().ending().map(Ending::lastCalls).orElse(List.of());
    if (!calls.isEmpty()) {
      line("");
      LastCalls.lines(calls, rows).forEach(row -> line("%s", row));
    }
  }

  private void functions() {
    List<Map.Entry<String, CallGroup.Sums>> functions = Extremes.costliestFunctions(report);
    if (functions.isEmpty()) {
      return;
    }
    String columns = "%-30s %15s %13s %7s %11s";
    line("");
    line(
        columns,
        report.isWholeRun() ? "MPI function" : "MPI function (innermost here)",
        "calls",
        "time a rank",
        "share",
        "bytes");
    for (Map.Entry<String, CallGroup.Sums> function :
        functions.subList(0, Math.min(rows, functions.size()))) {
      CallGroup.Sums sums = function.getValue();
      double perRank = sums.time() / report.ranks();
      line(
          columns,
          name(function.getKey()),
          Units.format("%,d", sums.count()),
          Units.time(perRank),
          Units.format("%.1f%%", 100 * perRank / (double) Math.max(1, totals.elapsedTime())),
          sums.bytes() == 0 ? "-" : Units.bytes(sums.bytes()));
    }
  }

  private void ranks() {
    List<Integer> byWork = Extremes.rowsByWork(report.result());
    if (byWork.size() < 2) {
      return;
    }
    line("");
    rank("Busiest", byWork.get(0));
    rank("Idlest", byWork.get(byWork.size() - 1));
    Map<Integer, NodeSummary> nodes = report.result().nodes(report.run());
    if (nodes.size() > 1) {
      Map.Entry<Integer, NodeSummary> worst =
          nodes.entrySet().stream()
              .min(
                  Comparator.comparingDouble(
                      node -> node.getValue().parallelEfficiency().orElse(1)))
              .orElseThrow();
      line(
          "%-43s efficiency %s, balance %s",
          "Idlest  node " + name(report.run().hosts().get(worst.getKey())),
          Units.efficiency(worst.getValue().parallelEfficiency()),
          Units.efficiency(worst.getValue().loadBalance()));
    }
  }

  private void rank(String title, int row) {
    int rank = report.result().ranks().rankAt(row);
    NodeSummary own = report.result().summaryAt(row);
    line(
        "%-43s useful %s, waiting %s",
        Units.format(
            "%-7s rank %d on %s", title, rank, Texts.shortened(report.run().hostOf(rank), 20)),
        Units.time(own.usefulTime()),
        Units.time(own.waitingTime()));
  }

  /** Where they do not all fit, the busiest and the idlest. */
  private void gpus() {
    List<DeviceSummary> gpus =
        DeviceSummary.of(report.run(), report.result()).stream()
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
          gpu.uuid().substring(0, 8) + " on " + Texts.shortened(gpu.host(), 20),
          gpu.users(),
          Units.time((double) gpu.gpuUsefulTime()),
          Units.time((double) gpu.gpuCommunicationTime()),
          Units.time((double) gpu.gpuInactiveTime()));
    }
  }

  private void regions() {
    List<Metrics> regions = Extremes.longestRegions(report);
    if (regions.isEmpty()) {
      return;
    }
    String columns = "%-26s %15s %10s %9s %7s %8s";
    int world = report.run().nodeOfRank().size();
    line("");
    line(columns, "Region", "ranks", "time", "parallel", "comm.", "balance");
    for (Metrics region : regions.subList(0, Math.min(rows, regions.size()))) {
      long ranks = region.totals().numMpiRanks();
      line(
          columns,
          name(region.region()),
          ranks + (ranks < world ? " of " + world : ""),
          Units.time((double) region.totals().elapsedTime()),
          Units.efficiency(region.parallelEfficiency()),
          Units.efficiency(region.mpiCommunicationEfficiency()),
          Units.efficiency(region.mpiLoadBalance()));
    }
    if (regions.size() > rows) {
      line("and %,d more: see --region NAME, or --format csv", regions.size() - rows);
    }
  }

  private void conclusion() {
    line("");
    for (Warning warning : Warning.about(report)) {
      text.append(Texts.wrapped("Warning: " + warning.message()));
    }
    Diagnosis diagnosis = new Diagnosis(report);
    List<Finding> findings = diagnosis.findings();
    if (findings.isEmpty()) {
      text.append(Texts.wrapped(diagnosis.allClear()));
    }
    for (int i = 0; i < Math.min(FINDINGS, findings.size()); i++) {
      Finding finding = findings.get(i);
      text.append(Texts.wrapped(diagnosis.headline(i)));
      // One screen has room for the evidence of one.
      text.append(Texts.indented(i == 0 ? finding.evidence() : ""));
      text.append(Texts.indented("Next (" + finding.id() + "): " + finding.nextStep()));
    }
  }

  private void line(String pattern, Object... arguments) {
    text.append(Texts.line(pattern, arguments));
  }

  private static String name(String text) {
    return Texts.shortened(text, Texts.NAME_WIDTH);
  }
}
