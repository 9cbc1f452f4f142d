package io.github.rankgauge.tune;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.internal.CheckedCollective;
import io.github.rankgauge.mpi.internal.CollectiveKind;
import io.github.rankgauge.testing.Ranks;
import io.github.rankgauge.testing.Scenarios;
import io.github.rankgauge.testing.Site;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.LongConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CandidateComparisonTest {
  private static final int CASES = 200;
  private static final List<Candidate> FIELD =
      IntStream.range(0, 7).mapToObj(id -> new Candidate(false, id, "any", 0, 0)).toList();

  @TempDir Path folder;

  @Tag("full")
  @TestFactory
  Stream<DynamicTest> onRealCalls() {
    return Scenarios.run(List.of(Site.OPEN_MPI_4), CandidateComparisonTest.class, 2, folder);
  }

  @ParameterizedTest
  @CsvSource({"1000, 0.05", "1000, 0.5", "6, 0.3", "12, 0.3"})
  void identicalCandidatesSeldomGiveARule(int iterations, double noise) {
    CandidateComparison.Clock clock = noisy(new Random(iterations), noise, any -> 1);
    assertThat(IntStream.range(0, CASES).filter(i -> winner(clock, iterations).isPresent()).count())
        .isLessThanOrEqualTo(CASES / 20);
  }

  @Test
  void aFasterCandidateWinsAndASlowedOneIsDroppedEarly() {
    Map<Integer, Long> calls = new HashMap<>();
    CandidateComparison.Clock made =
        noisy(new Random(1), 0.1, any -> any.id() == 3 ? 0.7 : any.id() == 5 ? 2 : 1);
    CandidateComparison.Clock counting =
        (candidate, count) -> {
          calls.merge(candidate.id(), count, Long::sum);
          return made.time(candidate, count);
        };
    for (int i = 0; i < CASES; i++) {
      assertThat(winner(counting, 1000)).contains(FIELD.get(3));
    }
    assertThat(calls.get(5)).isLessThan(CASES * 400L);
  }

  public static void onRealCallsASlowedOneNeverWinsAndTwinsSeldomDo(Comm world) {
    Bytes data = Memory.host().bytes(1024);
    CheckedCollective trial =
        new CheckedCollective(
            world, CollectiveKind.ALLREDUCE, 512, data.slice(0, 512), data.slice(512, 512));
    LongConsumer slowed =
        times -> {
          trial.runInC(times);
          Ranks.work(world.rank());
        };
    CandidateComparison.Clock clock =
        CandidateRunner.clock(world, any -> any.id() == 5 ? slowed : trial::runInC);
    List<Candidate> winners =
        IntStream.range(0, CASES).boxed().flatMap(i -> winner(clock, 1000).stream()).toList();
    assertThat(winners).doesNotContain(FIELD.get(5)).hasSizeLessThanOrEqualTo(CASES / 20);
  }

  private static Optional<Candidate> winner(CandidateComparison.Clock clock, int iterations) {
    CandidateComparison race = new CandidateComparison(clock, iterations);
    return CandidateComparison.challenger(race.run(FIELD, any -> true), any -> true)
        .flatMap(challenger -> race.confirm(challenger, FIELD.get(0)))
        .map(Result.Win::candidate);
  }

  /** With a hiccup now and then. */
  private static CandidateComparison.Clock noisy(
      Random random, double noise, ToDoubleFunction<Candidate> micros) {
    return (candidate, calls) ->
        1e-6
            * micros.applyAsDouble(candidate)
            * Math.exp(noise * random.nextGaussian())
            * (random.nextInt(30) == 0 ? 10 : 1);
  }
}
