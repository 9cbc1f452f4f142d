package io.github.rankgauge.report;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.run.Ending;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Where the ranks of a job were when it died. */
public final class LastCalls {
  /** Those of the rows. */
  public static final List<String> HEADINGS = List.of("Last MPI call", "ranks");

  private static final int RANKS_WIDTH = 44;

  private LastCalls() {}

  /** The rarest come first, since they hold up the others. */
  public static List<List<String>> rows(List<Ending.LastCall> byRank) {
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
    return groups.stream()
        .map(
            group ->
                List.of(
                    describe(group.getKey()),
                    Printable.shortened(Ranges.textOf(group.getValue()), RANKS_WIDTH)))
        .toList();
  }

  private static String describe(Ending.LastCall call) {
    return call.function().isEmpty()
        ? "unknown: not in a snapshot"
        : (call.inside() ? "in " : "after ") + Printable.name(call.function());
  }
}
