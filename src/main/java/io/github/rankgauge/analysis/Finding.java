package io.github.rankgauge.analysis;

import io.github.rankgauge.metrics.Loss;
import java.util.Locale;

/**
 * A loss that is worth fixing.
 *
 * @param id its kind, such as {@code uneven-work}
 * @param seconds how much of the elapsed time it took
 * @param message one sentence
 * @param evidence what the other measurements say of it; may be empty
 * @param nextStep what to change
 */
public record Finding(String id, double seconds, String message, String evidence, String nextStep) {
  /** Below this share of the elapsed time, a figure is left out. */
  static final double NEGLIGIBLE_SHARE = 0.02;

  /** Below this share, a loss is not worth fixing. The noise of a healthy run stays under it. */
  static final double WORTH_FIXING = 0.05;

  static final String COLLECTOR = "garbage-collection";
  static final String SLOW_CORE = "slow-core";

  static String idOf(Loss.Cause cause) {
    return cause.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
