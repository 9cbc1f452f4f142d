package io.github.rankgauge.tune;

import io.github.rankgauge.measure.Samples;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Finds the fastest of some candidates, and tests it against the default; see docs/collectives.md.
 */
final class CandidateComparison {
  /** With fewer rounds, no interval for the median has 95% confidence. */
  static final int LEAST_ROUNDS = 6;

  private static final int MOST_ROUNDS = 32;
  private static final int ROUNDS_BEFORE_CUT = 8;
  private static final double BATCH_SECONDS = 50e-6;

  /** Less than this is not worth a rule, and may come from where a communicator's memory lies. */
  private static final double MARGIN = 1.05;

  private final Clock clock;
  private final int iterations;

  /** The slowest rank's seconds for each of so many calls. It is the same on all ranks. */
  interface Clock {
    double time(Candidate candidate, long calls);
  }

  /** No candidate gets more than so many timed calls in a measurement. */
  CandidateComparison(Clock clock, int iterations) {
    this.clock = clock;
    this.iterations = iterations;
  }

  /** Times them all in turns, and drops those that are clearly slower than a rival. */
  List<Result.Timing> run(List<Candidate> candidates, Predicate<Candidate> isSafe) {
    Map<Candidate, Samples> times = timeInTurns(candidates, isSafe, ROUNDS_BEFORE_CUT);
    return times.entrySet().stream()
        .map(
            one ->
                new Result.Timing(one.getKey(), one.getValue().median(), one.getValue().spread()))
        .toList();
  }

  /** The fastest that is allowed, if it seems to beat the default, which is the first. */
  static Optional<Candidate> challenger(List<Result.Timing> timings, Predicate<Candidate> allowed) {
    return timings.stream()
        .filter(timing -> allowed.test(timing.candidate()))
        .filter(timing -> MARGIN * timing.seconds() < timings.get(0).seconds())
        .min(Comparator.comparingDouble(Result.Timing::seconds))
        .map(Result.Timing::candidate);
  }

  /** Measures the two again, since the best of many measurements is biased by noise. */
  Optional<Result.Win> confirm(Candidate challenger, Candidate standard) {
    Map<Candidate, Samples> times =
        timeInTurns(List.of(challenger, standard), any -> true, Integer.MAX_VALUE);
    Samples own = Objects.requireNonNull(times.get(challenger));
    Samples other = Objects.requireNonNull(times.get(standard));
    return own.byRound().length >= LEAST_ROUNDS
            && beats(own, other)
            && MARGIN * own.median() < other.median()
        ? Optional.of(new Result.Win(challenger, own.median(), other.median()))
        : Optional.empty();
  }

  /** Times one batch of each candidate per round, and drops clear losers at the given interval. */
  private Map<Candidate, Samples> timeInTurns(
      List<Candidate> candidates, Predicate<Candidate> isSafe, int roundsBeforeCut) {
    long calls = warmUp(candidates);
    Map<Candidate, Samples> times = new LinkedHashMap<>();
    candidates.forEach(candidate -> times.put(candidate, new Samples()));
    List<Map.Entry<Candidate, Samples>> remaining = new ArrayList<>(times.entrySet());
    for (int round = 1; round <= Math.min(MOST_ROUNDS, iterations / calls); round++) {
      Collections.rotate(remaining, 1);
      remaining.forEach(one -> one.setValue(one.getValue().plus(clock.time(one.getKey(), calls))));
      if (round % roundsBeforeCut == 0) {
        var rivals = List.copyOf(remaining);
        // Only a safe candidate can eliminate a safe one, which may be the best exportable rule.
        remaining.removeIf(
            slow ->
                rivals.stream()
                    .filter(rival -> isSafe.test(rival.getKey()) || !isSafe.test(slow.getKey()))
                    .anyMatch(rival -> beats(rival.getValue(), slow.getValue())));
        if (remaining.size() == 1) {
          break;
        }
      }
    }
    return times;
  }

  /** Returns the number of calls in a batch. */
  private long warmUp(List<Candidate> candidates) {
    long most = Math.max(1, iterations / MOST_ROUNDS);
    long calls = 1;
    for (int pass = 0; pass < 3; pass++) {
      double fastest = Double.POSITIVE_INFINITY;
      for (Candidate candidate : candidates) {
        fastest = Math.min(fastest, clock.time(candidate, calls));
      }
      calls = (long) Math.min((double) most, Math.ceil(BATCH_SECONDS / fastest));
    }
    return calls;
  }

  private static boolean beats(Samples fast, Samples slow) {
    return slow.with(fast, (a, b) -> a / b).medianLow() > MARGIN;
  }
}
