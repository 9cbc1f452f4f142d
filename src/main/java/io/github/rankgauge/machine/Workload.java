package io.github.rankgauge.machine;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;

/**
 * What is timed at one size.
 *
 * @param ways each makes the operation so many times, and the fastest counts
 * @param parts how many of the table's times one operation takes: 2 for a round trip
 * @param spoil destroys an earlier result
 * @param isRight looks at this rank's result of one operation
 */
record Workload(List<LongConsumer> ways, int parts, Runnable spoil, BooleanSupplier isRight) {
  /** One with nothing to check. */
  static Workload of(LongConsumer way) {
    return new Workload(List.of(way), 1, () -> {}, () -> true);
  }
}
