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
  private static final long COMPILING_NANOS = 200_000_000;

  /** One with nothing to check. */
  static Workload of(LongConsumer way) {
    return new Workload(List.of(way), 1, () -> {}, () -> true);
  }

  /** Likewise, with a loop in Java. */
  static Workload repeating(Runnable operation) {
    return of(
        times -> {
          for (long time = 0; time < times; time++) {
            operation.run();
          }
        });
  }

  Workload checked(Runnable spoiling, BooleanSupplier check) {
    return new Workload(ways, parts, spoiling, check);
  }

  /** Gives the JIT its time. The ranks may differ in how often they run the operation. */
  void warmUp() {
    for (long start = System.nanoTime(); System.nanoTime() - start < COMPILING_NANOS; ) {
      ways.forEach(way -> way.accept(100));
    }
  }
}
