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
import java.util.stream.Stream;

/** Where the ranks of a job were when it died. */
final class LastCalls {
  static final List<String> HEADINGS = List.of("Last MPI call", "ranks");

  private static final int RANKS_WIDTH = 44;

  private LastCalls() {}

  /** At most so many lines below a heading. */
  static List<String> lines(List<Ending.LastCall> byRank, int most) {
    List<List<String>> rows = rows(byRank);
    List<String> lines = new ArrayList<>();
    Stream.concat(Stream.of(HEADINGS), rows.stream().limit(most))
        .forEach(row -> lines.add(Units.format("%-35s %s", row.toArray())));
    if (rows.size() > most) {
      lines.add(Units.format("and %,d more: see --format json", rows.size() - most));
    }
    return lines;
  }

  /** The rarest come first, since they hold up the others. */
  static List<List<String>> rows(List<Ending.LastCall> byRank) {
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
                    Texts.shortened(Ranges.textOf(group.getValue()), RANKS_WIDTH)))
        .toList();
  }

  private static String describe(Ending.LastCall call) {
    return call.function().isEmpty()
        ? "unknown: not in a snapshot"
        : (call.inside() ? "in " : "after ") + Texts.shortened(call.function(), Texts.NAME_WIDTH);
  }
}
