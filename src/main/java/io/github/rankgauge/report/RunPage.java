package io.github.rankgauge.report;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.internal.FactorTree;
import io.github.rankgauge.monitor.internal.CallGroup;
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

  private final Report report;
  private final Html page;
  private final double ranks;

  private RunPage(Report report) {
    this.report = report;
    page = new Html(Texts.shortened(report.run().program(), Texts.WIDTH));
    ranks = report.ranks();
  }

  /** Writes the page. */
  public static void write(Report report, Writer out) throws IOException {
    RunPage run = new RunPage(report);
    run.page.addNote(
        TextReport.headingOf(report)
            + (report.run().written().isEmpty() ? "" : ", " + report.run().written()));
    run.findings();
    report
        .run()
        .ending()
        .ifPresent(
            ending ->
                run.table(
                    "Where the job ended", LastCalls.HEADINGS, LastCalls.rows(ending.lastCalls())));
    run.efficiency();
    run.page.addSection("Time per rank", RankChart.markup(report.result()));
    run.regions();
    run.devices();
    run.calls();
    run.sizes();
    if (report.profile().isPresent()) {
      ProfilePage.addTo(run.page, report.profile().get());
    } else {
      run.page.add("h2", "Flame graph");
      run.page.addNote("This run has no profile. 'rankgauge run --profile' records one.");
    }
    run.environment();
    run.page.writeTo(out);
  }

  private void findings() {
    Diagnosis diagnosis = new Diagnosis(report);
    page.add("h2", "What to fix");
    if (diagnosis.findings().isEmpty()) {
      page.addCard("healthy", "", diagnosis.allClear());
    }
    for (int i = 0; i < diagnosis.findings().size(); i++) {
      Finding finding = diagnosis.findings().get(i);
      page.addCard(
          "finding",
          finding.id(),
          diagnosis.headline(i),
          finding.evidence(),
          "Next: " + finding.nextStep());
    }
    Warning.about(report)
        .forEach(warning -> page.addCard("warning", warning.id(), "", warning.message()));
  }

  private void efficiency() {
    page.add("h2", "Efficiency");
    StringBuilder rows = new StringBuilder("<table class=\"tree\">");
    Metrics metrics = report.metrics();
    for (FactorTree.Line line : FactorTree.of(metrics)) {
      OptionalDouble value = metrics.get(line.factor());
      double filled = Math.max(0, Math.min(1, value.orElse(0)));
      rows.append(
          Units.format(
              "<tr><td>%s</td><td class=\"figure\">%s</td><td><div class=\"bar\"><div class=\"%s\" style=\"width:%.1f%%\"></div></div></td></tr>",
              Html.escaped(Html.withBranches(line.label())),
              Units.efficiency(value),
              Svg.colour(filled < GOOD_EFFICIENCY ? 1 : 0),
              100 * filled));
    }
    page.addMarkup(rows + "</table>");
  }

  private void regions() {
    Expectation expectation = new Expectation(report);
    List<List<String>> rows =
        Extremes.longestRegions(report).stream()
            .map(
                region ->
                    List.of(
                        region.region(),
                        Units.format("%,d", region.totals().numMpiRanks()),
                        Units.time((double) region.totals().elapsedTime()),
                        Units.efficiency(region.parallelEfficiency()),
                        Units.efficiency(region.mpiCommunicationEfficiency()),
                        Units.efficiency(region.mpiLoadBalance()),
                        Expectation.bytesPerSecond(region.totals()).stream()
                                .mapToObj(Units::rate)
                                .findAny()
                                .orElse("")
                            + expectation.streamShare(region.totals()).stream()
                                .mapToObj(share -> Units.format(" (%.0f%% of STREAM)", 100 * share))
                                .findAny()
                                .orElse("")))
            .toList();
    table(
        "Regions",
        List.of(
            "Region",
            "#Ranks",
            "#Time",
            "#Parallel",
            "#Communication",
            "#Balance",
            "#Memory traffic"),
        rows);
  }

  private void devices() {
    List<List<String>> rows =
        DeviceSummary.of(report.run(), report.result()).stream()
            .map(
                gpu ->
                    List.of(
                        gpu.uuid(),
                        gpu.host(),
                        gpu.users(),
                        Units.time((double) gpu.gpuUsefulTime()),
                        Units.time((double) gpu.gpuCommunicationTime()),
                        Units.time((double) gpu.gpuInactiveTime())))
            .toList();
    table("GPUs", List.of("GPU", "Host", "Used by", "#Kernels", "#Copies", "#Idle"), rows);
  }

  private void calls() {
    double elapsed = (double) Math.max(1, report.result().totals().elapsedTime());
    Map<String, Transfers.Split> splits =
        new Expectation(report)
            .splits().stream()
                .filter(split -> split.need().isPresent())
                .collect(Collectors.toMap(Transfers.Split::function, split -> split));
    List<List<String>> rows = new ArrayList<>();
    for (Map.Entry<String, CallGroup.Sums> function : Extremes.costliestFunctions(report)) {
      CallGroup.Sums sums = function.getValue();
      Optional<Transfers.Split> split = Optional.ofNullable(splits.get(function.getKey()));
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
        report.run().calls().values().stream()
            .flatMap(groups -> Extremes.within(report, groups).stream())
            .filter(group -> group.sums().messages() > 0)
            .collect(Collectors.groupingBy(CallGroup::maxBytes, TreeMap::new, Collectors.toList()));
    Stacks chart =
        new Stacks("A rank's time, by the bytes that a call moves at most", List.of("", "MPI"));
    bySize.entrySet().stream()
        .limit(Long.SIZE)
        .forEach(
            size -> {
              CallGroup.Sums sums = CallGroup.Sums.of(size.getValue());
              chart.add(
                  Units.bytes((double) size.getKey()),
                  Units.count(sums.messages(), "call"),
                  0,
                  sums.time() / ranks);
            });
    page.addSection("Message sizes", chart.markup());
  }

  private void environment() {
    if (report.run().environment().isKnown()) {
      page.add("h2", "Environment");
      EnvironmentPage.addFacts(report.run().environment(), page);
    }
  }

  private void table(String title, List<String> headings, List<List<String>> rows) {
    if (!rows.isEmpty()) {
      page.add("h2", title);
      page.addTable(headings, rows.subList(0, Math.min(MOST_ROWS, rows.size())));
    }
    if (rows.size() > MOST_ROWS) {
      page.addNote(Units.format("And %,d more: see --format json.", rows.size() - MOST_ROWS));
    }
  }
}
