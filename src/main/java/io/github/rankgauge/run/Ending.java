package io.github.rankgauge.run;

import io.github.rankgauge.internal.Ranges;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How a job ended that did not end normally.
 *
 * @param reason one sentence
 * @param lastCalls by rank; empty if they are not known
 * @param killedForMemory the rank that the kernel has killed for lack of memory
 * @param hang what the job was in until it ended; the run then holds only the time before
 */
public record Ending(
    String reason,
    List<LastCall> lastCalls,
    Optional<Integer> killedForMemory,
    Optional<Verdict> hang) {
  /** The rarest call comes first, since those ranks hold up the others. */
  public Map<LastCall, Ranges> ranksByLastCall() {
    Map<LastCall, List<Integer>> groups =
        IntStream.range(0, lastCalls.size())
            .boxed()
            .collect(
                Collectors.groupingBy(lastCalls::get, LinkedHashMap::new, Collectors.toList()));
    Map<LastCall, Ranges> sorted = new LinkedHashMap<>();
    groups.values().stream()
        .sorted(Comparator.comparingInt(List::size))
        .forEach(
            ranks ->
                sorted.put(
                    lastCalls.get(ranks.get(0)), Ranges.of(ranks.stream().mapToInt(rank -> rank))));
    return sorted;
  }

  /** The MPI function that a rank was in, or else had last been in. */
  public record LastCall(String function, boolean inside) {
    /** For a rank that left no snapshot. */
    public static final LastCall UNKNOWN = new LastCall("", false);
  }
}
