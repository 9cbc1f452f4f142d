package io.github.rankgauge.machine;

import io.github.rankgauge.internal.Host;
import io.github.rankgauge.internal.Units;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.stream.LongStream;

/**
 * How a survey makes its next table.
 *
 * @param sizes if empty, the powers of two up to {@code upTo}
 */
record Plan(OptionalInt repetitions, OptionalLong upTo, List<Long> sizes, OptionalInt threads) {
  static final Plan DEFAULT =
      new Plan(OptionalInt.empty(), OptionalLong.empty(), List.of(), OptionalInt.empty());

  private static final int MOST_REPETITIONS = 1_000_000;
  private static final int MOST_THREADS = 4096;
  private static final long SMALLEST = 8;

  /** Collective. */
  void check(BenchmarkRanks ranks) {
    ranks.refuse(usageError());
    ranks.refuse(ranks.difference(describe()).map(how -> "The ranks' settings differ: " + how));
  }

  /**
   * Collective. The sizes for a table that needs so many buffers of each on this rank's node. With
   * none asked for, they go up to {@code usual}, or as far as half of the free memory allows.
   */
  List<Long> sizesFor(BenchmarkRanks ranks, long usual, long buffers) {
    long free = Host.freeMemory();
    long fitting = Math.max(SMALLEST, Math.min(usual, free / 2 / Math.max(1, buffers)));
    long agreed = (long) -ranks.largest((double) -Long.highestOneBit(fitting))[0];
    long largest = upTo.orElse(agreed);
    List<Long> chosen =
        sizes.isEmpty()
            ? LongStream.concat(
                    LongStream.iterate(
                        SMALLEST, size -> size > 0 && size < largest, size -> 2 * size),
                    LongStream.of(largest))
                .boxed()
                .toList()
            : sizes;
    double last = (double) chosen.get(chosen.size() - 1);
    double needed = last * (double) buffers;
    ranks.refuseIf(
        needed > (double) free,
        "The size %s needs %s of memory on %s, which has %s free"
            .formatted(
                Units.bytes(last), Units.bytes(needed), Host.name(), Units.bytes((double) free)));
    return chosen;
  }

  private Optional<String> usageError() {
    long least = Math.min(upTo.orElse(0), sizes.isEmpty() ? 0 : sizes.get(0));
    if (repetitions.orElse(1) < 1 || repetitions.orElse(1) > MOST_REPETITIONS) {
      return Optional.of("There are 1 to 1,000,000 repetitions, not " + repetitions.orElse(1));
    } else if (threads.orElse(1) < 1 || threads.orElse(1) > MOST_THREADS) {
      return Optional.of("There are 1 to 4,096 threads, not " + threads.orElse(1));
    } else if (sizes.size() > Table.MOST_POINTS) {
      return Optional.of("There are at most 10,000 sizes, not " + sizes.size());
    }
    return least < 0 ? Optional.of("The size " + least + " is negative") : Optional.empty();
  }

  private String describe() {
    StringJoiner text = new StringJoiner(", ").setEmptyValue("the defaults");
    repetitions.ifPresent(count -> text.add(Units.count(count, "repetition")));
    upTo.ifPresent(bytes -> text.add("sizes up to " + bytes));
    threads.ifPresent(count -> text.add(Units.count(count, "thread")));
    return (sizes.isEmpty() ? text : text.add("the sizes " + sizes)).toString();
  }
}
