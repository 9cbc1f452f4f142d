package io.github.rankgauge.report;

import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.monitor.internal.Ending;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Where the ranks of a job were when it died. */
final class LastCalls {
  private static final int RANKS_WIDTH = 44;

  private LastCalls() {}

  /**
   * At most so many lines below a heading. The rarest come first, since they hold up the others.
   */
  static List<String> lines(List<Ending.LastCall> byRank, int most) {
    List<Map.Entry<Ending.LastCall, List<Integer>>> groups =
        IntStream.range(0, byRank.size())
            .boxed()
            .collect(Collectors.groupingBy(byRank::get))
            .entrySet()
            .stream()
            .sorted(
                Comparator.comparing(
                    Map.Entry::getValue,
                    Comparator.<List<Integer>>comparingInt(List::size)
                        .thenComparing(ranks -> ranks.get(0))))
            .toList();
    List<String> lines = new ArrayList<>();
    lines.add(Units.format("%-35s %s", "Last MPI call", "ranks"));
    for (Map.Entry<Ending.LastCall, List<Integer>> group :
        groups.subList(0, Math.min(most, groups.size()))) {
      String ranks = Texts.shortened(Ranges.of(group.getValue()), RANKS_WIDTH);
      lines.add(Units.format("%-35s %s", describe(group.getKey()), ranks));
    }
    if (groups.size() > most) {
      lines.add(Units.format("and %,d more: see --format json", groups.size() - most));
    }
    return lines;
  }

  private static String describe(Ending.LastCall call) {
    return call.function().isEmpty()
        ? "unknown: not in a snapshot"
        : (call.inside() ? "in " : "after ") + Texts.shortened(call.function(), Texts.NAME_WIDTH);
  }
}
