package io.github.rankgauge.report;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.run.Ending;
import io.github.rankgauge.run.Run;
import java.util.List;

/** Where the ranks of a job were when it died. */
public final class LastCalls {
  /** Those of the rows. */
  public static final List<String> HEADINGS = List.of("Last MPI call", "ranks");

  private static final int RANKS_WIDTH = 44;

  private LastCalls() {}

  /** One row per distinct call; none for a job that hung, whose groups tell more. */
  public static List<List<String>> rows(Run run) {
    return run.ending().filter(ending -> ending.hang().isEmpty()).stream()
        .flatMap(ending -> ending.ranksByLastCall().entrySet().stream())
        .map(
            group ->
                List.of(
                    describe(group.getKey()),
                    Printable.shortened(group.getValue().toString(), RANKS_WIDTH)))
        .toList();
  }

  private static String describe(Ending.LastCall call) {
    return call.function().isEmpty()
        ? "unknown: not in a snapshot"
        : (call.inside() ? "in " : "after ") + Printable.name(call.function());
  }
}
