package io.github.rankgauge.report;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.run.Ending;
import io.github.rankgauge.run.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Where the ranks of a job were when it died. */
public final class LastCalls {
  /** Those of the rows. */
  public static final List<String> HEADINGS = List.of("Last MPI call", "ranks");

  private static final int RANKS_WIDTH = 44;

  private LastCalls() {}

  /** One row per distinct call. The rarest come first, since those ranks hold up the others. */
  public static List<List<String>> rows(Run run) {
    List<Ending.LastCall> byRank = run.ending().map(Ending::lastCalls).orElse(List.of());
    Map<Ending.LastCall, List<Integer>> groups = new LinkedHashMap<>();
    for (int rank = 0; rank < byRank.size(); rank++) {
      groups.computeIfAbsent(byRank.get(rank), call -> new ArrayList<>()).add(rank);
    }
    return groups.values().stream()
        .sorted(Comparator.comparingInt(List::size))
        .map(
            ranks ->
                List.of(
                    describe(byRank.get(ranks.get(0))),
                    Printable.shortened(Ranges.textOf(ranks), RANKS_WIDTH)))
        .toList();
  }

  private static String describe(Ending.LastCall call) {
    return call.function().isEmpty()
        ? "unknown: not in a snapshot"
        : (call.inside() ? "in " : "after ") + Printable.name(call.function());
  }
}
