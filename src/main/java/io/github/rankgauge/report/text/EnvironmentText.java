package io.github.rankgauge.report.text;

import io.github.rankgauge.environment.Environment;
import io.github.rankgauge.environment.Problem;
import io.github.rankgauge.report.Tables;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** A job's environment for people. */
public final class EnvironmentText {
  private static final String HEADING = "Fact (* differs between ranks)";

  private EnvironmentText() {}

  /** A line for each value, and then the warnings. */
  public static String of(Environment environment) {
    List<List<String>> rows = Tables.rowsOf(environment);
    IntUnaryOperator widest =
        column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0);
    int nameWidth = Math.max(HEADING.length(), widest.applyAsInt(1));
    String columns = "%1s %-" + nameWidth + "s  %-" + Math.max(5, widest.applyAsInt(2)) + "s  %s";
    StringBuilder text = new StringBuilder(Lines.line(columns, "", HEADING, "Ranks", "Value"));
    for (List<String> row : rows) {
      text.append(Lines.line(columns, row.toArray()));
    }
    text.append('\n');
    for (Problem problem : environment.problems()) {
      text.append(Lines.wrapped("Warning " + problem.id() + ": " + problem.message()));
    }
    return text + (environment.problems().isEmpty() ? "No warnings.\n" : "");
  }
}
