package io.github.rankgauge.report.text;

import io.github.rankgauge.analysis.JobStatus;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.report.GroupRows;
import io.github.rankgauge.run.RankGroup;
import io.github.rankgauge.run.Verdict;
import java.util.List;
import java.util.Optional;

/** A job's status on one screen, whatever its number of ranks. */
public final class StatusText {
  private static final int MOST_GROUPS = 6;
  private static final int MOST_FRAMES = 6;
  private static final int RANKS_WIDTH = 14;
  private static final int PLACE_WIDTH = 43;
  private static final int WAITS_WIDTH = 10;

  private StatusText() {}

  /** The whole text. */
  public static String of(JobStatus status) {
    Verdict verdict = status.verdict();
    StringBuilder text = new StringBuilder(Lines.wrapped(heading(status)));
    if (!status.reason().isEmpty()) {
      text.append(Lines.wrapped(Printable.of(status.reason())));
    }
    if (!verdict.message().isEmpty()) {
      text.append('\n').append(Lines.wrapped(Printable.of(verdict.message())));
    }
    text.append(details(verdict));
    if (status.soFar().isPresent() && (!verdict.hangs() || !status.hasEnded())) {
      String columns = "%-26s %14s %14s %14s";
      text.append('\n')
          .append(Lines.line(columns, "Efficiency", "parallel", "load balance", "communication"))
          .append(line(columns, status.hasEnded() ? "all " : "so far, ", status.soFar()))
          .append(line(columns, "the last ", status.recently()));
    }
    return text.toString();
  }

  /** What follows a verdict's message: the next step, the stack and the groups. */
  static String details(Verdict verdict) {
    StringBuilder text = new StringBuilder();
    if (!verdict.nextStep().isEmpty()) {
      text.append(Lines.indented("Next: " + Printable.of(verdict.nextStep())));
    }
    if (!verdict.stack().isEmpty()) {
      text.append("\nIts stack\n");
      verdict.stack().stream()
          .limit(MOST_FRAMES)
          .forEach(frame -> text.append(Lines.line("  %s", Printable.shortened(frame, 78))));
    }
    List<RankGroup> groups = verdict.groups();
    if (!groups.isEmpty()) {
      text.append('\n').append(row("Ranks", "where", "waiting for", "since"));
    }
    // The largest group tells where the job as a whole is.
    int hidden = Math.max(groups.size() - MOST_GROUPS, 0);
    for (int i = 0; i < groups.size(); i++) {
      if (i < MOST_GROUPS - 1 || i == groups.size() - 1) {
        text.append(rowsOf(groups.get(i)));
      } else if (i == MOST_GROUPS - 1) {
        text.append(Lines.line("and %s: see --format json", Units.count(hidden, "more group")));
      }
    }
    return text.toString();
  }

  private static String heading(JobStatus status) {
    Verdict verdict = status.verdict();
    String hang = verdict.state() + " for " + Units.duration(verdict.nanos());
    String state =
        !status.hasEnded()
            ? (verdict.hangs() ? hang : status.state())
            : verdict.hangs()
                ? "ended, after it had been " + hang
                : status.reason().isEmpty() ? "ended normally" : "ended";
    return status.worldSize() == 0
        ? "The job is starting"
        : "%s on %s: %s"
            .formatted(
                Printable.name(status.program()), Units.count(status.worldSize(), "rank"), state);
  }

  private static String rowsOf(RankGroup group) {
    List<String> cells = GroupRows.of(group);
    return row(
            Printable.shortened(cells.get(0), RANKS_WIDTH),
            Printable.shortened(cells.get(1), PLACE_WIDTH),
            Printable.shortened(cells.get(3), WAITS_WIDTH),
            cells.get(4))
        + (cells.get(2).isEmpty()
            ? ""
            : Lines.line("%17s%s", "", Printable.shortened(cells.get(2), Lines.WIDTH - 17)));
  }

  private static String row(String ranks, String place, String waitsFor, String since) {
    return Lines.line("%-14s %-43s %11s %9s", ranks, place, waitsFor, since);
  }

  private static String line(String columns, String title, Optional<JobStatus.Efficiency> period) {
    return period
        .map(
            known ->
                Lines.line(
                    columns,
                    title + Units.duration((long) (known.seconds() * Units.NANOS_PER_SECOND)),
                    Units.efficiency(known.parallel()),
                    Units.efficiency(known.loadBalance()),
                    Units.efficiency(known.communication())))
        .orElse("");
  }
}
