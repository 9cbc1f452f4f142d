package io.github.rankgauge.report.html;

import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.report.RunRows;
import io.github.rankgauge.run.FileUse;
import io.github.rankgauge.run.Run;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A run's whole report as one page. */
public final class RunPage {
  static final String RANKS = "ranks";
  static final String FILES = "files";
  static final String ENVIRONMENT = "environment";

  private static final int FILES_SHOWN = 8;

  /** With the timeline's and the matrices' limits, this keeps a page under 5 MB. */
  private static final int FLAME_GRAPH_BYTES = 1_200_000;

  private RunPage() {}

  /** Writes the page. */
  public static void write(Analysis analysis, Writer out) throws IOException {
    Html page = new Html(Printable.shortened(analysis.run().program(), 80));
    HangSection.addTo(page, analysis.run());
    TimelineSection.addTo(page, analysis);
    PairSections.addWaits(page, analysis);
    Optional<Profile> profile = analysis.profile();
    if (profile.isPresent() && analysis.isWholeRun()) {
      ProfileSections.addSavings(page, profile.get(), analysis.savings());
      ProfileSections.addHotCode(page, profile.get());
    }
    EfficiencySections.addTree(page, analysis.metrics());
    RunRows.fileTimeOf(analysis.result().totals()).ifPresent(page::addNote);
    RunRows.overheadOf(analysis).ifPresent(page::addNote);
    addRanks(page, analysis);
    EfficiencySections.addRegions(page, analysis);
    EfficiencySections.addGpus(page, analysis);
    CallSections.addCalls(page, analysis);
    CallSections.addSizes(page, analysis);
    PairSections.addMessages(page, analysis);
    addFiles(page, analysis);
    if (!analysis.isWholeRun()) {
      page.beginSection(
          "no-profile",
          "Hot code",
          "Functions and lines are not recorded by region. The whole run's page has them, if it was measured with 'rankgauge run --profile'.");
    } else if (profile.isPresent()) {
      FlameGraph.addTo(page, profile.get(), FLAME_GRAPH_BYTES);
    } else {
      page.beginSection(
          "no-profile",
          "Hot code",
          "This run does not say which functions and lines take the time. 'rankgauge run --profile' records that.");
    }
    if (analysis.run().environment().isKnown()) {
      page.beginSection(ENVIRONMENT, "Environment", EnvironmentPage.EXPLANATION);
      page.addFolded(
          "The facts of the job's set-up", EnvironmentPage.tableOf(analysis.run().environment()));
    }
    RunSummary.addTo(page, analysis);
    page.writeTo(out);
  }

  private static void addRanks(Html page, Analysis analysis) {
    String chart = RankChart.markup(analysis.result());
    if (!chart.isEmpty()) {
      page.beginSection(
          RANKS,
          "Time per rank",
          "How each rank spent the elapsed time. For a rank with several threads, it is their average.");
      page.addMarkup(chart);
      RunRows.memoryOf(analysis).ifPresent(page::addNote);
    }
  }

  private static void addFiles(Html page, Analysis analysis) {
    List<FileUse> files = analysis.run().files();
    if (files.isEmpty() || !analysis.isWholeRun()) {
      return;
    }
    page.beginSection(
        FILES,
        "Files",
        "The files that the job read or wrote, the costliest first. Every access was counted and timed.");
    new HtmlTable(
            "Files",
            Column.code("File", "a star stands for any number"),
            Column.text("Ranks", "those that use it"),
            Column.figure("Read", "by all ranks"),
            Column.figure("Written", "by all ranks"),
            Column.figure("Calls", "reads, writes and flushes to disk"),
            Column.figure("Time", "averaged over all ranks"),
            Column.figure("On its ranks", "averaged over those that use it"))
        .addFirstTo(
            page,
            HtmlTable.rowsOf(files, file -> rowOf(file, analysis.run())),
            FILES_SHOWN,
            "file");
  }

  private static List<String> rowOf(FileUse file, Run run) {
    long users = file.ranks().size();
    String own =
        users == 0 || users == run.nodeOfRank().size()
            ? ""
            : Units.time((double) file.time() / (double) users);
    return Stream.concat(RunRows.of(file, run).stream(), Stream.of(own)).toList();
  }
}
