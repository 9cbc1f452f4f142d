package io.github.rankgauge.report.html;

import io.github.rankgauge.analysis.HotFunction;
import io.github.rankgauge.analysis.Saving;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.profile.CallTree;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.profile.SourceLine;
import io.github.rankgauge.profile.Statistic;
import io.github.rankgauge.report.RunRows;
import io.github.rankgauge.report.SourceText;
import io.github.rankgauge.report.Tables;
import java.util.List;
import java.util.stream.Collectors;

/** A profile's tables: what is uneven, and which lines and functions take the time. */
final class ProfileSections {
  static final String BALANCING = "balancing";
  static final String LINES = "lines";

  private static final int SHOWN = 10;
  private static final int MOST_LINES = 30;
  private static final int SOURCE_WIDTH = 300;
  private static final double LEAST_SHARE = 0.005;
  private static final String HEADING = "What balancing would save";
  private static final String UNEVEN =
      "The functions in which some ranks work longer than others, so that the others wait.";

  private ProfileSections() {}

  /** For a run, whose findings have the measured losses. */
  static void addSavings(Html page, Profile profile, List<Saving> savings) {
    if (!savings.isEmpty()) {
      page.beginSection(
          BALANCING,
          HEADING,
          UNEVEN
              + " The savings of one finding are cut so that they add up to no more than its loss.");
      addImbalances(
          page,
          HtmlTable.rowsOf(
              savings,
              saving ->
                  rowOf(
                      profile, saving.imbalance(), Units.time(saving.nanos()), saving.finding())));
    }
  }

  /** For a profile alone. */
  static void addImbalances(Html page, Profile profile) {
    List<Profile.Imbalance> all = profile.imbalances();
    if (!all.isEmpty()) {
      page.beginSection(BALANCING, HEADING, UNEVEN);
      addImbalances(
          page,
          HtmlTable.rowsOf(
              all, uneven -> rowOf(profile, uneven, profile.format(uneven.saving()), "")));
    }
  }

  private static void addImbalances(Html page, List<List<String>> rows) {
    new HtmlTable(
            "Uneven functions",
            Column.code("Function", "with its most uneven line"),
            Column.sampled("Saving", "if all ranks took equally long"),
            Column.figure("Part of", "the finding"),
            Column.sampled("Average", "of the ranks"),
            Column.sampled("Most", "of one rank"),
            Column.figure("On rank", "the one with the most"),
            Column.code("Called from", "the nearest caller first"))
        .addFirstTo(page, rows, SHOWN, "function");
  }

  private static List<String> rowOf(
      Profile profile, Profile.Imbalance uneven, String saving, String finding) {
    Statistic work = uneven.work();
    return List.of(
        Tables.placeOf(profile, uneven),
        saving,
        finding,
        profile.format(work.mean()),
        profile.format((double) work.max()),
        Integer.toString(work.maxRank()),
        Tables.callersOf(profile, uneven.node())
            .mapToObj(profile::frame)
            .collect(Collectors.joining(" \u2190 ")));
  }

  static void addHotCode(Html page, Profile profile) {
    double total = (double) Math.max(1, profile.inclusive(CallTree.ROOT).sum());
    List<List<String>> lines =
        profile.lines().stream()
            .filter(line -> (double) line.exclusive().sum() >= LEAST_SHARE * total)
            .limit(MOST_LINES)
            .map(line -> rowOf(profile, line, total))
            .toList();
    List<HotFunction> functions = HotFunction.in(profile);
    if (lines.isEmpty() && functions.isEmpty()) {
      return;
    }
    page.beginSection(
        LINES,
        "Hot code",
        "Where the ranks spend their time outside MPI. A line's time includes the libraries that it calls. A function's time leaves out what it calls.");
    new HtmlTable(
            "Hot lines",
            Column.code("Line", "file and number"),
            Column.code("Source", "as the file reads now"),
            Column.sampled("Share", "of all ranks' time"),
            Column.sampled("Average", "of the ranks"),
            Column.sampled("Most", "of one rank"),
            Column.figure("On rank", "the one with the most"),
            Column.code("Function", ""))
        .addFirstTo(page, lines, SHOWN, "line");
    if (SourceText.needsHint(profile)) {
      page.addNote(SourceText.HINT);
    } else if (lines.stream().anyMatch(row -> row.get(1).isEmpty())) {
      page.addNote(
          "A line without its source is in a file that was not found. Make the page again in that file's folder.");
    }
    new HtmlTable(
            "Hot functions",
            Column.code("Function", "a name in brackets is its library"),
            Column.sampled("Share", "of all ranks' time"),
            Column.code("Where", "its costliest line, or its caller"))
        .addFirstTo(page, HtmlTable.rowsOf(functions, RunRows::of), SHOWN, "function");
  }

  private static List<String> rowOf(Profile profile, SourceLine line, double total) {
    Statistic time = line.exclusive();
    return List.of(
        line.site(),
        SourceText.of(line, SOURCE_WIDTH),
        Units.share((double) time.sum() / total),
        profile.format(time.mean()),
        profile.format((double) time.max()),
        Integer.toString(time.maxRank()),
        line.function());
  }
}
