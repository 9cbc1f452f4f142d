package io.github.rankgauge.analysis;

import io.github.rankgauge.environment.Problem;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.internal.Units;
import java.util.Optional;
import java.util.stream.IntStream;

/** A finding's words, before it is known what it costs. */
record Cause(
    String id,
    String subject,
    String effect,
    String evidence,
    String nextStep,
    Optional<Ranges> ranks,
    Optional<String> site) {
  static final String COSTS = " costs ";

  Cause(String id, String subject, String effect, String evidence, String nextStep) {
    this(id, subject, effect, evidence, nextStep, Optional.empty(), Optional.empty());
  }

  Cause by(Ranges culprits) {
    return new Cause(id, subject, effect, evidence, nextStep, Optional.of(culprits), site);
  }

  Cause by(int rank) {
    return by(Ranges.of(IntStream.of(rank)));
  }

  /** With the site of a call, and its phase if it has one. */
  Cause at(Optional<CallTime> call, boolean isWholeRun) {
    String phase = call.filter(any -> isWholeRun).map(CallWords::phaseOf).orElse("");
    return new Cause(
        id, subject, effect + phase, evidence, nextStep, ranks, call.flatMap(CallTime::site));
  }

  /** Where the set-up is at fault, that is what to fix. */
  Cause causedBy(Optional<Problem> fault) {
    if (fault.isEmpty()) {
      return this;
    }
    String symptom = Evidence.joined(evidence, Printable.of(fault.get().symptom()));
    return new Cause(id, subject, effect, symptom, fault.get().remedy(), ranks, site);
  }

  /**
   * @param whole what {@code share} is of: the run or the region
   */
  Finding costing(double nanos, double share, String whole, boolean sampled) {
    return new Finding(
        id,
        nanos / Units.NANOS_PER_SECOND,
        Units.format(
            "%s%s%s%s (%.0f%% of the %s%s): %s.",
            subject,
            COSTS,
            sampled ? "about " : "",
            Units.time(nanos),
            100 * share,
            whole,
            sampled ? ", from samples" : "",
            effect),
        evidence,
        nextStep + " That can save up to " + Units.time(nanos) + ".",
        ranks.map(Ranges::toString),
        site,
        sampled);
  }
}
