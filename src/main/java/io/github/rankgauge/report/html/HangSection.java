package io.github.rankgauge.report.html;

import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.report.GroupRows;
import io.github.rankgauge.report.LastCalls;
import io.github.rankgauge.run.RankGroup;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.Verdict;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Where the ranks of a job were when it hung or died. */
final class HangSection {
  static final String ID = "hang";
  static final String ENDING = "ending";

  private static final int SHOWN = 12;
  private static final int BINS = 200;
  private static final int STRIP_HEIGHT = 18;

  private HangSection() {}

  static void addTo(Html page, Run run) {
    run.hang().ifPresent(hang -> addHang(page, hang, run.nodeOfRank().size()));
    List<List<String>> lastCalls = LastCalls.rows(run);
    if (!lastCalls.isEmpty()) {
      page.beginSection(
          ENDING,
          "Where the job ended",
          "The job did not end normally. The smallest group of ranks comes first, since those are likely to be the cause.");
      new HtmlTable(
              "Last calls",
              Column.text("Last MPI call", "the one that they were in, or had last left"),
              Column.text("Ranks", ""))
          .addFirstTo(page, lastCalls, SHOWN, "group");
    }
  }

  private static void addHang(Html page, Verdict hang, int ranks) {
    page.beginSection(
        ID,
        "Where the job hung",
        "The ranks, grouped by where they had stopped. The smallest group comes first, since it is likely to hold up the others."
            + " The sections after this one are about the time before the hang.");
    List<RankGroup> groups = hang.groups();
    page.addMarkup(strips(groups.subList(0, Math.min(SHOWN, groups.size())), ranks));
    new HtmlTable(
            "Groups of ranks",
            Column.text("Group", "its number in the chart"),
            Column.text("Ranks", ""),
            Column.text("Where", "the MPI function, and where the program calls it"),
            Column.text(
                "Details",
                "the call's group of ranks (communicator), other rank (peer or root) and message label (tag)"),
            Column.text("Waiting for", "the ranks that have yet to do their part"),
            Column.figure("Since", "the longest that one of them had been there"))
        .addFirstTo(
            page,
            HtmlTable.rowsOf(
                IntStream.range(0, groups.size()).boxed().toList(),
                i ->
                    Stream.concat(Stream.of(nameOf(i)), GroupRows.of(groups.get(i)).stream())
                        .toList()),
            SHOWN,
            "group");
    new HtmlTable(
            "Stack",
            Column.code(
                "The stack of the rank that held it up",
                "each function was called by the one below it"))
        .addFirstTo(page, hang.stack().stream().map(List::of).toList(), SHOWN, "caller");
  }

  private static String nameOf(int group) {
    return "group " + (group + 1);
  }

  /** A strip for each group, filled wherever it has a rank, so that one among many still shows. */
  private static String strips(List<RankGroup> groups, int ranks) {
    String title = "The ranks of each group";
    int height = STRIP_HEIGHT * groups.size();
    Svg svg = new Svg(height + STRIP_HEIGHT, title);
    int each = (ranks - 1) / BINS + 1;
    int bins = (ranks - 1) / each + 1;
    Set<Series> drawn = new LinkedHashSet<>();
    for (int i = 0; i < groups.size(); i++) {
      RankGroup group = groups.get(i);
      Series series =
          group.function().isEmpty() || group.activity().equals("after")
              ? Colour.WHOLE.named("outside MPI", "")
              : Colour.WAITING.named("waiting in MPI", "");
      drawn.add(series);
      svg.level(STRIP_HEIGHT * (i + 0.5), nameOf(i));
      String tip = GroupRows.of(group).get(1);
      for (int bin :
          Ranges.parse(group.ranks(), ranks).stream()
              .flatMapToInt(Ranges::stream)
              .map(rank -> rank / each)
              .distinct()
              .toArray()) {
        svg.box(
            (double) bin / bins,
            STRIP_HEIGHT * i + 2,
            1.1 / bins - (bins <= 32 ? 0.15 / bins : 0),
            STRIP_HEIGHT - 4,
            series.style(),
            tip);
      }
    }
    svg.labelsAcross(
        IntStream.range(0, bins).mapToDouble(bin -> (bin + 0.5) / bins).toArray(),
        IntStream.range(0, bins).mapToObj(bin -> Integer.toString(bin * each)).toList(),
        height + STRIP_HEIGHT - 4);
    return svg.asFigure(title, List.copyOf(drawn));
  }
}
