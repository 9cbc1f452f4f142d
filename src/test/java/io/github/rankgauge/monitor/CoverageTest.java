package io.github.rankgauge.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.testing.Job;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.lifecycle.BeforeContainer;

/** Holds the native interval arithmetic against a model that has a bit for each tick. */
class CoverageTest {
  private static final Path PROGRAM = Job.PROJECT.resolve("target/cover");
  private static final int TICKS = 3000;
  private static final int CRAMPED = 16;
  private static final int ROOMY = 1024;

  record Step(boolean adds, int start, int end) {}

  @BeforeContainer
  static void compile() throws Exception {
    String command =
        "g++ -std=c++17 -Isrc/main/cpp src/test/cpp/cover.cpp src/main/cpp/base/coverage.cpp -o";
    Job.in(Job.PROJECT, List.of(command.split(" ")), PROGRAM).run().succeeded();
  }

  @Property(tries = 100)
  void withRoomEveryAnswerIsExactInAnyOrder(@ForAll("steps") List<Step> steps) throws Exception {
    assertThat(play(steps, ROOMY)).isEqualTo(model(steps));
  }

  @Property(tries = 100)
  void withoutRoomWorkThatComesInOrderStaysExact(@ForAll("steps") List<Step> any) throws Exception {
    List<Step> steps = new ArrayList<>(any.stream().filter(Step::adds).toList());
    steps.sort(Comparator.comparingInt(Step::start));
    steps.add(new Step(false, 0, 2 * TICKS));
    assertThat(play(steps, CRAMPED)).isEqualTo(model(steps));
  }

  @Property(tries = 100)
  void withoutRoomNoTickIsGainedTwiceOrLost(@ForAll("steps") List<Step> any) throws Exception {
    List<Step> steps = new ArrayList<>(any.stream().filter(Step::adds).toList());
    int additions = steps.size();
    steps.add(new Step(false, 0, 2 * TICKS));
    steps.add(new Step(true, 0, 2 * TICKS));
    List<Integer> answers = play(steps, CRAMPED);
    int gained = 0;
    for (int i = 0; i < additions; i++) {
      assertThat(answers.get(i)).isBetween(0, steps.get(i).end() - steps.get(i).start());
      gained += answers.get(i);
    }
    assertThat(answers.subList(additions, additions + 2))
        .containsExactly(gained, 2 * TICKS - gained);
  }

  /** Mostly short intervals, so that gaps remain, and some that swallow many others. */
  @Provide
  Arbitrary<List<Step>> steps() {
    Arbitrary<Integer> start =
        Arbitraries.integers().between(0, TICKS).withDistribution(RandomDistribution.uniform());
    Arbitrary<Integer> length = Arbitraries.of(0, 1, 1, 2, 3, 5, 5, 8, 8, 13, 21, 34, 150);
    return Combinators.combine(Arbitraries.of(true, true, false), start, length)
        .as((adds, from, ticks) -> new Step(adds, from, from + ticks))
        .list()
        .ofMaxSize(300)
        .withSizeDistribution(RandomDistribution.uniform());
  }

  private static List<Integer> model(List<Step> steps) {
    BitSet ticks = new BitSet();
    List<Integer> answers = new ArrayList<>();
    for (Step step : steps) {
      int covered = ticks.get(step.start(), step.end()).cardinality();
      answers.add(step.adds() ? step.end() - step.start() - covered : covered);
      if (step.adds()) {
        ticks.set(step.start(), step.end());
      }
    }
    return answers;
  }

  private static List<Integer> play(List<Step> steps, int mostSpans) throws Exception {
    String commands =
        steps.stream()
            .map(step -> (step.adds() ? "add " : "ask ") + step.start() + " " + step.end())
            .collect(Collectors.joining("\n"));
    Job job = Job.in(Job.PROJECT, PROGRAM, CRAMPED, mostSpans).input(commands);
    return job.run().succeeded().out().lines().map(Integer::valueOf).toList();
  }
}
