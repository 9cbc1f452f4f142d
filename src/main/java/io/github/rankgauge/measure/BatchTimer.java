package io.github.rankgauge.measure;

import io.github.rankgauge.internal.Units;
import java.util.function.LongConsumer;

/** Times a batch of operations. Every benchmark, table and tuning run measures through this. */
public final class BatchTimer {
  private BatchTimer() {}

  /** The seconds for each of so many operations, which the loop makes. It is never 0. */
  public static double secondsEach(LongConsumer loop, long operations) {
    long start = System.nanoTime();
    loop.accept(operations);
    long nanos = Math.max(1, System.nanoTime() - start);
    return (double) nanos / Units.NANOS_PER_SECOND / (double) operations;
  }
}
