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

/** Finds the fastest of some candidates, and tests it against the default; see docs/tuning.md. */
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
    long calls = warmUp(candidates);
    Map<Candidate, List<Double>> times = new LinkedHashMap<>();
    candidates.forEach(candidate -> times.put(candidate, new ArrayList<>()));
    List<Candidate> alive = new ArrayList<>(candidates);
    for (int round = 1; round <= roundsOf(calls); round++) {
      Collections.rotate(alive, 1);
      alive.forEach(candidate -> seriesOf(times, candidate).add(clock.time(candidate, calls)));
      if (round % ROUNDS_BEFORE_CUT == 0) {
        List<Candidate> rivals = List.copyOf(alive);
        // A safe one loses only to a safe one, since it may be the best that can be exported.
        alive.removeIf(
            slow ->
                rivals.stream()
                    .filter(rival -> isSafe.test(rival) || !isSafe.test(slow))
                    .anyMatch(rival -> beats(samplesOf(times, rival), samplesOf(times, slow))));
        if (alive.size() == 1) {
          break;
        }
      }
    }
    return candidates.stream()
        .map(
            any ->
                new Result.Timing(
                    any, samplesOf(times, any).median(), samplesOf(times, any).spread()))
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

  /** Measures the two afresh, since the best of many has had luck on its side. */
  Optional<Result.Win> confirm(Candidate challenger, Candidate standard) {
    List<Candidate> pair = new ArrayList<>(List.of(challenger, standard));
    long calls = warmUp(pair);
    Map<Candidate, List<Double>> times =
        Map.of(challenger, new ArrayList<>(), standard, new ArrayList<>());
    for (int round = 0; round < roundsOf(calls); round++) {
      Collections.rotate(pair, 1);
      pair.forEach(candidate -> seriesOf(times, candidate).add(clock.time(candidate, calls)));
    }
    Samples own = samplesOf(times, challenger);
    Samples other = samplesOf(times, standard);
    return roundsOf(calls) >= LEAST_ROUNDS
            && beats(own, other)
            && MARGIN * own.median() < other.median()
        ? Optional.of(new Result.Win(challenger, own.median(), other.median()))
        : Optional.empty();
  }

  /** Returns the calls in a batch. */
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

  private long roundsOf(long calls) {
    return Math.min(MOST_ROUNDS, iterations / calls);
  }

  private static boolean beats(Samples fast, Samples slow) {
    return slow.with(fast, (a, b) -> a / b).medianLow() > MARGIN;
  }

  private static List<Double> seriesOf(Map<Candidate, List<Double>> times, Candidate candidate) {
    return Objects.requireNonNull(times.get(candidate));
  }

  private static Samples samplesOf(Map<Candidate, List<Double>> times, Candidate candidate) {
    return new Samples(
        seriesOf(times, candidate).stream().mapToDouble(seconds -> seconds).toArray());
  }
}
