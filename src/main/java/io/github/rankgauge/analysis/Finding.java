package io.github.rankgauge.analysis;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Loss;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.Verdict;
import java.util.Locale;
import java.util.Optional;

/**
 * A loss that is worth fixing.
 *
 * @param id its kind, such as {@code uneven-work}
 * @param seconds how much of the elapsed time it took
 * @param message one sentence
 * @param evidence what the other measurements say of it; may be empty
 * @param nextStep what to change, and the most that it can save
 * @param ranks those that cause it, such as {@code 0-2,5}
 * @param site the MPI call in which the time is lost, as in a {@link Wait}
 * @param sampled whether {@code seconds} is an estimate from samples
 */
public record Finding(
    String id,
    double seconds,
    String message,
    String evidence,
    String nextStep,
    Optional<String> ranks,
    Optional<String> site,
    boolean sampled) {
  /** Below this share of the elapsed time, a figure is left out. */
  static final double NEGLIGIBLE_SHARE = 0.02;

  /** Below this share, a loss is not worth fixing. The noise of a healthy run stays under it. */
  static final double WORTH_FIXING = 0.05;

  static final String COLLECTOR = "garbage-collection";
  static final String SLOW_CORE = "slow-core";
  static final String SERIALIZATION = "serialization";

  /** A hang is no loss to tune, so it has no seconds. */
  static Finding of(Verdict hang, Run run) {
    return new Finding(
        hang.provesDeadlock() ? "deadlock" : "stuck",
        0,
        "The job was %s for %s. %s"
            .formatted(hang.state(), Units.duration(hang.nanos()), Printable.of(hang.message())),
        Printable.of(run.ending().orElseThrow().reason()),
        Printable.of(hang.nextStep()),
        Optional.of(hang.suspects()).filter(ranks -> !ranks.isEmpty()),
        Optional.of(hang.site()).filter(site -> !site.isEmpty()),
        false);
  }

  static String idOf(Loss.Cause cause) {
    return cause.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
