package io.github.rankgauge.report;

import io.github.rankgauge.metrics.Loss;
import java.util.Locale;

/**
 * A loss, told in one sentence.
 *
 * @param seconds how much of the elapsed time it took
 */
record Finding(String id, double seconds, String message) {
  static final double NEGLIGIBLE_SHARE = 0.02;
  static final String COLLECTOR = "garbage-collection";
  static final String DESCHEDULING = "slow-core";

  static String idOf(Loss.Cause cause) {
    return cause.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Whether the time counts as useful, so that no factor shows it. */
  boolean hidesInUsefulTime() {
    return id.equals(COLLECTOR) || id.equals(DESCHEDULING);
  }
}
