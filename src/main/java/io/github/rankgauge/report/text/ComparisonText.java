package io.github.rankgauge.report.text;

import io.github.rankgauge.analysis.Change;
import io.github.rankgauge.analysis.ComparisonSummary;
import io.github.rankgauge.analysis.Growth;
import io.github.rankgauge.analysis.RunComparison;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.report.ComparisonTable;
import java.util.List;
import java.util.stream.Collectors;

/** Compared runs for people: the POP scaling table, and what changed between runs of equal size. */
public final class ComparisonText {
  private static final int RUNS_ABREAST = 5;
  private static final int ROWS = 5;
  private static final int FILE_WIDTH = 74;

  private ComparisonText() {}

  /** The whole text, about one region. */
  public static String of(RunComparison comparison, String region, Growth growth) {
    ComparisonTable table = new ComparisonTable(comparison, region);
    StringBuilder text =
        new StringBuilder(Lines.wrapped(ComparisonSummary.of(comparison, region, growth)));
    text.append("\n").append(table.heading()).append("\n");
    int runs = comparison.entries().size();
    for (int run = 0; run < runs; run++) {
      text.append(
          Lines.line(
              "%-5s %s",
              ComparisonTable.label(run),
              Printable.shortened(comparison.entries().get(run).file(), FILE_WIDTH)));
    }
    int others = table.otherRegions().size();
    List<List<String>> factors = table.factors();
    List<List<String>> speedups = table.speedups(ROWS);
    for (int first = 0; first < runs; first += RUNS_ABREAST) {
      text.append(block(factors, first)).append(others > 0 ? block(speedups, first) : "");
      if (others > ROWS) {
        text.append(
            Lines.line(
                "and %,d more: --region NAME compares one, and --format csv lists all",
                others - ROWS));
      }
    }
    for (Change change : comparison.changes(region)) {
      text.append('\n');
      ComparisonTable.of(change)
          .forEach(row -> text.append(Lines.line("%-30s %9s %9s %10s %7s", row.toArray())));
    }
    List<String> notes = comparison.notes();
    text.append(notes.isEmpty() ? "" : "\n");
    notes.forEach(note -> text.append(Lines.wrapped("Note: " + note)));
    return text.toString();
  }

  private static String block(List<List<String>> rows, int firstRun) {
    return rows.stream()
        .map(
            row ->
                Lines.line(
                    "%-30s%s",
                    row.get(0),
                    row.stream()
                        .skip(1L + firstRun)
                        .limit(RUNS_ABREAST)
                        .map(cell -> Units.format(" %9s", cell))
                        .collect(Collectors.joining())))
        .collect(Collectors.joining("", "\n", ""));
  }
}
