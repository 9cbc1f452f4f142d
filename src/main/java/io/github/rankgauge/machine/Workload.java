package io.github.rankgauge.machine;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;

/**
 * What is timed at one size.
 *
 * @param variants loops that repeat the operation; the fastest counts
 * @param parts how many of the table's times one operation takes: 2 for a round trip
 * @param clearResult overwrites an earlier result, so that the check can fail
 * @param isRight looks at this rank's result of one operation
 */
record Workload(
    List<LongConsumer> variants, int parts, Runnable clearResult, BooleanSupplier isRight) {
  private static final long COMPILING_NANOS = 200_000_000;

  /** A workload with no result to check. */
  static Workload of(LongConsumer variant) {
    return new Workload(List.of(variant), 1, () -> {}, () -> true);
  }

  /** A workload with no result to check, repeated by a loop in Java. */
  static Workload repeating(Runnable operation) {
    return of(
        times -> {
          for (long time = 0; time < times; time++) {
            operation.run();
          }
        });
  }

  Workload checked(Runnable clearResult, BooleanSupplier check) {
    return new Workload(variants, parts, clearResult, check);
  }

  /** Lets the JIT compile the loops. The ranks may differ in how often they run the operation. */
  void warmUp() {
    for (long start = System.nanoTime(); System.nanoTime() - start < COMPILING_NANOS; ) {
      variants.forEach(variant -> variant.accept(100));
    }
  }
}
