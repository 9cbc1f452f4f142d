package io.github.rankgauge.report;

import io.github.rankgauge.environment.Census;
import io.github.rankgauge.environment.Environment;
import io.github.rankgauge.environment.Problem;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.mpi.Comm;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/** A job's environment for people. */
public final class EnvironmentText {
  /** For {@code Mpi}, which lies in a lower layer. */
  static final Consumer<Comm> PRINT =
      world -> Census.take(world, false).ifPresent(all -> System.err.print(of(all)));

  private static final String HEADING = "Fact (* differs between ranks)";
  private static final int MOST_VALUES = 32;
  private static final int RANKS_WIDTH = 40;
  private static final Set<String> SIZES = Set.of("nodeMemory", "jvmHeap");

  private EnvironmentText() {}

  /** A line for each value, and then the warnings. */
  public static String of(Environment environment) {
    List<List<String>> rows = rowsOf(environment);
    IntUnaryOperator widest =
        column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0);
    String columns =
        "%1s %-"
            + Math.max(HEADING.length(), widest.applyAsInt(1))
            + "s  %-"
            + Math.max(5, widest.applyAsInt(2))
            + "s  %s";
    StringBuilder text = new StringBuilder(Texts.line(columns, "", HEADING, "Ranks", "Value"));
    for (List<String> row : rows) {
      text.append(Texts.line(columns, row.toArray()));
    }
    text.append('\n');
    for (Problem problem : environment.problems()) {
      text.append(Texts.wrapped("Warning " + problem.id() + ": " + problem.message()));
    }
    return text + (environment.problems().isEmpty() ? "No warnings.\n" : "");
  }

  /** The mark, the name, the ranks and the value. */
  static List<List<String>> rowsOf(Environment environment) {
    List<List<String>> rows = new ArrayList<>();
    environment
        .facts()
        .forEach(
            (name, values) -> {
              String mark = values.size() > 1 ? "*" : "";
              for (Environment.Value value :
                  values.subList(0, Math.min(MOST_VALUES, values.size()))) {
                rows.add(
                    List.of(
                        mark,
                        Printable.of(name),
                        value.ranks().shortened(RANKS_WIDTH),
                        value.text().map(text -> shown(name, text)).orElse("(unset)")));
              }
              if (values.size() > MOST_VALUES) {
                rows.add(
                    List.of(
                        mark,
                        Printable.of(name),
                        "",
                        "and "
                            + Units.count(values.size() - MOST_VALUES, "more value")
                            + ": see --format json"));
              }
            });
    return rows;
  }

  static String shown(String name, String value) {
    return SIZES.contains(name) && value.matches("[0-9]{1,18}")
        ? Units.bytes(Double.parseDouble(value))
        : value.isEmpty() ? "(empty)" : Printable.of(value);
  }
}
