package io.github.rankgauge.report.html;

import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.analysis.Finding;
import io.github.rankgauge.analysis.FunctionTime;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.internal.FactorTree;
import io.github.rankgauge.report.GroupRows;
import io.github.rankgauge.report.LastCalls;
import io.github.rankgauge.report.RunRows;
import io.github.rankgauge.report.Tables;
import io.github.rankgauge.run.CallGroup;
import io.github.rankgauge.run.CallSums;
import io.github.rankgauge.run.DeviceSummary;
import io.github.rankgauge.run.Traffic;
import io.github.rankgauge.run.Verdict;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A run's whole report as one page. */
public final class RunPage {
  private static final int MOST_ROWS = 50;

  /** POP takes 0.8 as good. What rounds to that is coloured alike. */
  private static final double GOOD_EFFICIENCY = 0.795;

  private final Analysis analysis;
  private final Html page;
  private final double ranks;

  private RunPage(Analysis analysis) {
    this.analysis = analysis;
    page = new Html(Printable.shortened(analysis.run().program(), 80));
    ranks = analysis.ranks();
  }

  /** Writes the page. */
  public static void write(Analysis analysis, Writer out) throws IOException {
    RunPage run = new RunPage(analysis);
    run.page.addNote(
        Tables.heading(analysis)
            + (analysis.run().written().isEmpty() ? "" : ", " + analysis.run().written()));
    run.findings();
    analysis.run().hang().ifPresent(run::hang);
    run.table("Where the job ended", LastCalls.HEADINGS, LastCalls.rows(analysis.run()));
    run.efficiency();
    RunRows.fileTimeOf(analysis.result().totals()).ifPresent(run.page::addNote);
    run.table(
        "Who waits for whom",
        RunRows.WAIT_HEADINGS,
        analysis.waits().stream().map(RunRows::of).toList());
    RunRows.clocksOf(analysis).ifPresent(run.page::addNote);
    RunRows.overheadOf(analysis).ifPresent(run.page::addNote);
    run.page.addSection("Time per rank", RankChart.markup(analysis.result()));
    RunRows.memoryOf(analysis).ifPresent(run.page::addNote);
    run.regions();
    run.devices();
    run.calls();
    run.sizes();
    run.messages();
    run.table(
        "Files",
        RunRows.FILE_HEADINGS,
        analysis.run().files().stream()
            .filter(any -> analysis.isWholeRun())
            .map(file -> RunRows.of(file, analysis.run()))
            .toList());
    run.table(
        "Hottest functions",
        List.of("Function", "#Share", "Where"),
        analysis.hottest().stream().map(RunRows::of).toList());
    if (analysis.profile().isPresent()) {
      ProfilePage.addTo(run.page, analysis.profile().get());
    } else {
      run.page.add("h2", "Flame graph");
      run.page.addNote("This run has no profile. 'rankgauge run --profile' records one.");
    }
    run.environment();
    run.page.writeTo(out);
  }

  private void findings() {
    page.add("h2", "What to fix");
    if (analysis.findings().isEmpty()) {
      page.addCard("healthy", "", analysis.headlines().get(0));
    }
    for (int i = 0; i < analysis.findings().size(); i++) {
      Finding finding = analysis.findings().get(i);
      page.addCard(
          "finding",
          finding.id(),
          analysis.headlines().get(i),
          finding.evidence(),
          "Next: " + finding.nextStep());
    }
    analysis
        .warnings()
        .forEach(warning -> page.addCard("warning", warning.id(), "", warning.message()));
  }

  private void hang(Verdict hang) {
    table(
        "Where the job hung",
        GroupRows.HEADINGS,
        hang.groups().stream().map(GroupRows::of).toList());
    table(
        "The stack of the rank that held it up",
        List.of("Frame"),
        hang.stack().stream().map(List::of).toList());
  }

  private void efficiency() {
    page.add("h2", "Efficiency");
    StringBuilder rows = new StringBuilder("<table class=\"tree\">");
    Metrics metrics = analysis.metrics();
    for (FactorTree.Line line : FactorTree.of(metrics)) {
      OptionalDouble value = metrics.get(line.factor());
      double filled = Math.max(0, Math.min(1, value.orElse(0)));
      rows.append(
          Units.format(
              "<tr><td>%s</td><td class=\"figure\">%s</td><td><div class=\"bar\"><div class=\"%s\" style=\"width:%.1f%%\"></div></div></td></tr>",
              Html.escaped(Html.withBranches(line.label())),
              (Units.efficiency(value)
                      + " "
                      + RunRows.errorOf(metrics, line.factor()).replace("+-", "\u00b1"))
                  .strip(),
              Svg.colour(filled < GOOD_EFFICIENCY ? 1 : 0),
              100 * filled));
    }
    page.addMarkup(rows + "</table>");
  }

  private void regions() {
    List<List<String>> rows = new ArrayList<>();
    for (Metrics region : analysis.otherRegions()) {
      OptionalDouble rate = analysis.bytesPerSecond(region.region());
      OptionalDouble share = analysis.streamShare(region.region());
      rows.add(
          List.of(
              region.region(),
              Units.format("%,d", region.totals().numMpiRanks()),
              Units.time((double) region.totals().elapsedTime()),
              Units.efficiency(region.parallelEfficiency()),
              Units.efficiency(region.mpiCommunicationEfficiency()),
              Units.efficiency(region.get(Factor.MPI_SERIALIZATION_EFFICIENCY)),
              Units.efficiency(region.get(Factor.MPI_TRANSFER_EFFICIENCY)),
              Units.efficiency(region.mpiLoadBalance()),
              (rate.isEmpty() ? "" : Units.rate(rate.orElse(0)))
                  + (share.isEmpty()
                      ? ""
                      : Units.format(" (%.0f%% of STREAM)", 100 * share.orElse(0)))));
    }
    table(
        "Regions",
        List.of(
            "Region",
            "#Ranks",
            "#Time",
            "#Parallel",
            "#Communication",
            "#Serialization",
            "#Transfer",
            "#Balance",
            "#Memory traffic"),
        rows);
  }

  private void devices() {
    List<List<String>> rows =
        DeviceSummary.of(analysis.run(), analysis.result()).stream().map(RunRows::of).toList();
    table("GPUs", List.of("GPU", "Host", "Used by", "#Kernels", "#Copies", "#Idle"), rows);
  }

  private void calls() {
    double elapsed = (double) Math.max(1, analysis.result().totals().elapsedTime());
    Map<String, FunctionTime> splits =
        analysis.transfers().stream()
            .filter(FunctionTime::isSplit)
            .collect(Collectors.toMap(FunctionTime::function, split -> split));
    List<List<String>> rows = new ArrayList<>();
    for (Map.Entry<String, CallSums> function : analysis.functions()) {
      CallSums sums = function.getValue();
      Optional<FunctionTime> split = Optional.ofNullable(splits.get(function.getKey()));
      rows.add(
          List.of(
              function.getKey(),
              Units.format("%,d", sums.count()),
              Units.time(sums.time() / ranks),
              Units.format("%.1f%%", 100 * sums.time() / ranks / elapsed),
              sums.bytes() == 0 ? "" : Units.bytes(sums.meanBytes()),
              split.map(known -> Units.time(known.transfer() / ranks)).orElse(""),
              split.map(known -> Units.time(known.waiting() / ranks)).orElse("")));
    }
    table(
        "MPI calls",
        List.of(
            "Function", "#Calls", "#Time a rank", "#Share", "#Mean size", "#Transfer", "#Waiting"),
        rows);
  }

  private void sizes() {
    Map<Long, List<CallGroup>> bySize =
        analysis.run().calls().values().stream()
            .flatMap(groups -> analysis.within(groups).stream())
            .filter(group -> group.sums().messages() > 0)
            .collect(Collectors.groupingBy(CallGroup::maxBytes, TreeMap::new, Collectors.toList()));
    StackedBarChart chart =
        new StackedBarChart(
            "A rank's time, by the bytes that a call moves at most", List.of("", "MPI"));
    for (var size : bySize.entrySet().stream().limit(Long.SIZE).toList()) {
      CallSums sums = CallSums.of(size.getValue());
      String calls = Units.count(sums.messages(), "call");
      chart.add(Units.bytes((double) size.getKey()), calls, 0, sums.time() / ranks);
    }
    page.addSection("Message sizes", chart.markup());
  }

  private void messages() {
    List<Traffic> pairs = Traffic.largestFirst(analysis.run().traffic());
    if (analysis.isWholeRun()) {
      List<List<String>> rows = pairs.stream().limit(MOST_ROWS).map(RunRows::of).toList();
      table("Who sends to whom", RunRows.MESSAGE_HEADINGS, rows);
      noteRowsBeyondLimit(pairs.size());
    }
  }

  private void environment() {
    if (analysis.run().environment().isKnown()) {
      page.add("h2", "Environment");
      EnvironmentPage.addFacts(analysis.run().environment(), page);
    }
  }

  private void table(String title, List<String> headings, List<List<String>> rows) {
    if (!rows.isEmpty()) {
      page.add("h2", title);
      page.addTable(headings, rows.subList(0, Math.min(MOST_ROWS, rows.size())));
    }
    noteRowsBeyondLimit(rows.size());
  }

  private void noteRowsBeyondLimit(int rows) {
    if (rows > MOST_ROWS) {
      page.addNote(Units.format("And %,d more: see --format json.", rows - MOST_ROWS));
    }
  }
}
