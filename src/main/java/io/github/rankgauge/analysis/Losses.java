package io.github.rankgauge.analysis;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Loss;
import io.github.rankgauge.metrics.Metrics;

/**
 * The parts of a region's elapsed time, for the mean CPU and in nanoseconds.
 *
 * @hidden
 */
public final class Losses {
  private Losses() {}

  /** The useful part. */
  public static double usefulPerCpu(Metrics region) {
    return region.totals().usefulTime() / (double) Math.max(1, region.totals().numCpus());
  }

  /** The part that one cause takes. */
  public static double to(Loss.Cause cause, Metrics region) {
    return region.losses().stream()
        .filter(loss -> loss.cause() == cause)
        .mapToDouble(loss -> loss.seconds() * Units.NANOS_PER_SECOND)
        .sum();
  }

  /** The cause in words. */
  public static String subjectOf(Loss.Cause cause) {
    return switch (cause) {
      case UNEVEN_WORK -> "Uneven work";
      case COMMUNICATION -> "Communication";
      case UNEVEN_THREADS -> "Uneven work among threads";
      case THREAD_SCHEDULING -> "Scheduling threads";
      case SERIAL_SECTION -> "Serial code";
      case GPU_RUNTIME -> "Waiting for the GPU";
    };
  }
}
