package io.github.rankgauge.report.html;

import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.analysis.Finding;
import io.github.rankgauge.analysis.Wait;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.report.Tables;
import io.github.rankgauge.run.Ending;
import io.github.rankgauge.run.RankTable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A page's first screen: what costs most, what to do, and the run's main figures. */
final class RunSummary {
  private static final double NEGLIGIBLE = 0.01;

  private final Analysis analysis;
  private final Html page;

  private RunSummary(Analysis analysis, Html page) {
    this.analysis = analysis;
    this.page = page;
  }

  /** The page must have its sections, since the findings link to them. */
  static void addTo(Html page, Analysis analysis) {
    RunSummary summary = new RunSummary(analysis, page);
    page.returnToTop();
    page.addNote(
        Tables.heading(analysis)
            + (analysis.run().written().isEmpty() ? "" : ", " + analysis.run().written())
            + ". A rank is one process of the job, a node is one computer, and MPI is the library through which the ranks exchange data.");
    // A hang, and a kill for lack of memory, are findings themselves.
    Optional<Ending> crash =
        analysis
            .run()
            .ending()
            .filter(end -> end.hang().isEmpty() && end.killedForMemory().isEmpty());
    if (crash.isPresent()) {
      summary.addCrash(crash.get());
    } else if (analysis.findings().isEmpty()) {
      page.addLead("", analysis.headlines().get(0));
    } else {
      summary.addFinding(0, " lead");
    }
    summary.addFigures();
    IntStream.range(crash.isPresent() ? 0 : 1, analysis.findings().size())
        .forEach(index -> summary.addFinding(index, ""));
    analysis.warnings().forEach(warning -> page.addWarning(warning.id(), warning.message()));
    page.addMarkup(
        page.sections().stream()
            .map(section -> page.linkTo(section, ""))
            .collect(Collectors.joining(" ", "<nav aria-label=\"Sections\">", "</nav>")));
  }

  private void addCrash(Ending ending) {
    page.addMarkup("<div class=\"card finding lead\">");
    page.add("h2", "The job did not end normally. " + ending.reason());
    String link =
        page.sections().contains(HangSection.ENDING)
            ? " See " + page.linkTo(HangSection.ENDING, "") + "."
            : "";
    page.addMarkup(
        "<p><strong>What to do:</strong> Fix what ended the job, and measure again."
            + link
            + "</p></div>");
  }

  private void addFinding(int index, String style) {
    Finding finding = analysis.findings().get(index);
    page.addMarkup("<div class=\"card finding" + style + "\">");
    page.add("h2", analysis.headlines().get(index));
    page.addMarkup(
        "<p><strong>What to do:</strong> " + Html.wrappable(finding.nextStep()) + "</p>");
    page.addMarkup(
        "<p class=\"evidence\"><strong>Evidence:</strong> "
            + Html.wrappable(finding.evidence())
            + " <span>See "
            + linksOf(finding)
            + ".</span></p>");
    page.addMarkup(
        "<p class=\"faint\">"
            + Html.escaped(Terms.ofFinding(finding.id()))
            + " "
            + Html.element("code", "", finding.id())
            + "</p></div>");
  }

  private String linksOf(Finding finding) {
    List<String> wanted =
        switch (finding.id()) {
          case "deadlock", "stuck" -> List.of(HangSection.ID);
          case "uneven-work", "serialization" ->
              List.of(
                  PairSections.WAITS,
                  TimelineSection.ID,
                  ProfileSections.BALANCING,
                  ProfileSections.LINES,
                  RunPage.RANKS);
          case "small-messages", "bandwidth" ->
              List.of(
                  CallSections.CALLS,
                  CallSections.SIZES,
                  PairSections.MESSAGES,
                  TimelineSection.ID);
          case "polling", "communication" -> List.of(CallSections.CALLS, TimelineSection.ID);
          case "file-io" -> List.of(RunPage.FILES, TimelineSection.ID, RunPage.RANKS);
          case "memory" -> List.of(TimelineSection.ID, RunPage.RANKS);
          case "gpu-runtime" -> List.of(EfficiencySections.GPUS, EfficiencySections.EFFICIENCY);
          case "slow-core", "garbage-collection" ->
              List.of(RunPage.RANKS, PairSections.WAITS, RunPage.ENVIRONMENT);
          default ->
              List.of(EfficiencySections.EFFICIENCY, RunPage.RANKS, EfficiencySections.REGIONS);
        };
    String links =
        wanted.stream()
            .filter(page.sections()::contains)
            .map(section -> linkOf(finding, section))
            .collect(Collectors.joining(", "));
    return links.isEmpty() ? page.linkTo(EfficiencySections.EFFICIENCY, "") : links;
  }

  /** To the finding's own row or rank, where the section has one. */
  private String linkOf(Finding finding, String section) {
    if (section.equals(TimelineSection.ID)) {
      return page.linkTo(
          section,
          finding
              .ranks()
              .map(ranks -> " data-rank=\"" + Html.escaped(ranks.split("\\D", -1)[0]) + "\"")
              .orElse(""));
    }
    int row =
        PairSections.shownWaits(analysis).stream().map(Wait::site).toList().indexOf(finding.site());
    return section.equals(PairSections.WAITS) && row >= 0
        ? "<a href=\"#" + PairSections.WAIT_ROW + row + "\">the wait</a>"
        : page.linkTo(section, "");
  }

  private void addFigures() {
    Totals totals = analysis.result().totals();
    page.addMarkup("<dl class=\"figures\">");
    addFigure(
        "Elapsed time",
        Units.time((double) totals.elapsedTime()),
        analysis.isWholeRun()
            ? "from the start of MPI to its end"
            : "of the slowest rank in the region");
    addFigure(
        "Parallel efficiency",
        Units.efficiency(analysis.metrics().parallelEfficiency()),
        "the share of all CPU time in the program's own code");
    addFigure(
        "In MPI",
        Units.time(CallSections.timeInMpi(analysis)),
        "waiting and transfer, for the average rank");
    RankTable ranks = analysis.result().ranks();
    IntStream.range(0, ranks.rows())
        .mapToLong(row -> ranks.column("fileTime")[row] + ranks.column("mpiFileTime")[row])
        .filter(nanos -> (double) nanos > NEGLIGIBLE * (double) totals.elapsedTime())
        .max()
        .ifPresent(
            nanos ->
                addFigure(
                    "File I/O",
                    Units.time((double) nanos),
                    "reading and writing, for the rank that has most"));
    Arrays.stream(ranks.column("peakMemory"))
        .filter(peak -> peak > 0)
        .max()
        .ifPresent(
            peak ->
                addFigure(
                    "Peak memory", Units.bytes((double) peak), "the most that any rank has held"));
    page.addMarkup("</dl>");
    double outlived = analysis.run().timeAfterFirstExit(analysis.metrics().region());
    if (outlived > NEGLIGIBLE * (double) totals.elapsedTime()) {
      page.addNote(
          "These figures, and the times of the MPI calls, include the "
              + Units.time(outlived)
              + " from the first rank's end to the last one's. The findings, the timeline and the waits leave that time out.");
    }
  }

  private void addFigure(String name, String value, String meaning) {
    page.addMarkup(
        "<div>"
            + Html.element("dt", "", name)
            + "<dd>"
            + Html.element("b", "", value)
            + Html.element("small", "", meaning)
            + "</dd></div>");
  }
}
