package io.github.rankgauge.report;

import io.github.rankgauge.internal.Units;
import java.util.List;
import java.util.stream.Collectors;

/** Compared runs for people: the POP scaling table, and what changed between runs of equal size. */
public final class SeriesText {
  private static final int RUNS_ABREAST = 5;
  private static final int ROWS = 5;
  private static final int FILE_WIDTH = 74;

  private SeriesText() {}

  /** The whole text, about one region. */
  public static String of(Series series, String region) {
    SeriesTable table = new SeriesTable(series, region);
    StringBuilder text = new StringBuilder(table.heading() + "\n");
    int runs = series.entries().size();
    for (int run = 0; run < runs; run++) {
      text.append(
          Texts.line(
              "%-5s %s",
              SeriesTable.label(run),
              Texts.shortened(series.entries().get(run).file(), FILE_WIDTH)));
    }
    int others = table.otherRegions().size();
    List<List<String>> factors = table.factors();
    List<List<String>> speedups = table.speedups(ROWS);
    for (int first = 0; first < runs; first += RUNS_ABREAST) {
      text.append(block(factors, first)).append(others > 0 ? block(speedups, first) : "");
      if (others > ROWS) {
        text.append(Texts.line("and %,d more: see --region NAME, or --format csv", others - ROWS));
      }
    }
    for (Change change : series.changes(region)) {
      text.append('\n');
      SeriesTable.of(change)
          .forEach(row -> text.append(Texts.line("%-30s %9s %9s %10s %7s", row.toArray())));
    }
    List<String> notes = series.notes();
    text.append(notes.isEmpty() ? "" : "\n");
    notes.forEach(note -> text.append(Texts.wrapped("Note: " + note)));
    return text.toString();
  }

  private static String block(List<List<String>> rows, int firstRun) {
    return rows.stream()
        .map(
            row ->
                Texts.line(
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
