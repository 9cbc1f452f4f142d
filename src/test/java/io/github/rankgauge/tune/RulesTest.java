package io.github.rankgauge.tune;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.mpi.internal.CollectiveKind;
import io.github.rankgauge.storage.WholeFile;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Site;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Exported rules, in real Open MPI. */
class RulesTest {
  private static final long SMALL = 64;
  private static final long LARGE = 128;

  @TempDir Path folder;

  @Test
  void theNamedAlgorithmRunsOnEachSideOfABoundary() throws Exception {
    // The two sizes meet between 90 and 91 bytes, and so between 22 and 23 ints.
    List<Result> results =
        List.of(
            won(CollectiveKind.ALLGATHER, 3, 2, 4),
            won(CollectiveKind.ALLGATHERV, 3, 2, 3),
            won(CollectiveKind.ALLREDUCE, 3, 1, 3),
            won(CollectiveKind.REDUCE_SCATTER, 3, 3, 4),
            won(CollectiveKind.SCAN, 3, 2, 2),
            won(CollectiveKind.ALLTOALLV, 3, 1, 1));
    List<Object> calls = new ArrayList<>();
    for (String name : List.of("allgather", "allgatherv", "allreduce", "reduce_scatter")) {
      calls.addAll(List.of(name, 22, name, 23));
    }
    Job job =
        Job.in(
            folder,
            Job.mpirun(3),
            spy(folder),
            Job.compile(folder, "sized"),
            calls,
            "scan",
            999,
            "alltoallv",
            1);
    assertThat(under(results, true, job).succeeded().err().lines())
        .containsExactly(
            "spy allgather bruck",
            "spy allgather ring",
            "spy allgatherv bruck",
            "spy allgatherv ring",
            "spy allreduce basic_linear",
            "spy allreduce recursivedoubling",
            "spy reduce_scatter ring",
            "spy reduce_scatter butterfly",
            "spy scan recursivedoubling",
            "spy alltoallv basic_linear");
  }

  /** Every algorithm of every collective wins once, at all sizes, on 2 to 5 ranks. */
  @Tag("full")
  @ParameterizedTest
  @MethodSource("openMpis")
  void noExportedRuleBreaksAProgram(Site site) throws Exception {
    Map<CollectiveKind, Integer> algorithms =
        Map.of(
            CollectiveKind.ALLREDUCE,
            6,
            CollectiveKind.REDUCE,
            7,
            CollectiveKind.REDUCE_SCATTER,
            4,
            CollectiveKind.BROADCAST,
            9,
            CollectiveKind.BARRIER,
            6,
            CollectiveKind.SCAN,
            2,
            CollectiveKind.ALLTOALLV,
            2,
            CollectiveKind.GATHER,
            3,
            CollectiveKind.SCATTER,
            3,
            CollectiveKind.ALLTOALL,
            4);
    Path program = site.compile(folder, "awkward");
    for (int id = 1; id <= 9; id++) {
      List<Result> results = new ArrayList<>();
      for (Map.Entry<CollectiveKind, Integer> entry : algorithms.entrySet()) {
        int winner = Math.min(id, entry.getValue());
        boolean twoProc = entry.getKey() == CollectiveKind.BARRIER && winner == 5;
        IntStream.rangeClosed(2, twoProc ? 2 : 5)
            .forEach(ranks -> results.add(wonEverywhere(entry.getKey(), ranks, winner)));
      }
      under(results, false, Job.in(folder, site.launch(5), program)).succeeded();
    }
    Job unsafe = Job.in(folder, site.launch(5), program);
    assertThat(under(List.of(wonEverywhere(CollectiveKind.REDUCE, 5, 4)), true, unsafe).out())
        .contains("reduce is wrong on 5 ranks")
        .doesNotContain("on 4 ranks");
  }

  @Test
  void aCollectiveWhoseRulesHaveNoSizeNeedsOneWinnerForAll() {
    assertThat(Rule.ofLibrary(won(CollectiveKind.SCAN, 2, 1, 2), true)).isEmpty();
    assertThat(Rule.ofLibrary(won(CollectiveKind.ALLREDUCE, 2, 1, 1), false))
        .singleElement()
        .hasToString("allreduce on 2 ranks, 33 to 255 bytes: made-up is 2.00 times as fast");
  }

  static Stream<Site> openMpis() {
    return Site.all().stream().filter(site -> site.name().startsWith("OPEN_MPI"));
  }

  static String spy(Path folder) throws Exception {
    return "LD_PRELOAD=" + Job.compile(folder, "spy", "-shared", "-fPIC");
  }

  private Job.Result under(List<Result> results, boolean unsafe, Job job) throws Exception {
    List<Rule> rules =
        results.stream().flatMap(result -> Rule.ofLibrary(result, unsafe).stream()).toList();
    Path file = folder.resolve("rules");
    WholeFile.write(file, out -> OpenMpiRules.write(rules, List.of("A remark\n1"), out));
    return job.with(OpenMpiTuned.SWITCH, 1).with(OpenMpiTuned.FILE, file).run();
  }

  private static Result won(CollectiveKind target, int ranks, int small, int large) {
    return new Result(
        new MeasurementSeries(target, ranks, List.of(SMALL, LARGE)),
        ranks,
        List.of(wonBy(small), wonBy(large)),
        List.of());
  }

  private static Result wonEverywhere(CollectiveKind target, int ranks, int id) {
    List<Long> sizes = LongStream.range(0, 22).mapToObj(power -> 1L << power).toList();
    return new Result(
        new MeasurementSeries(target, ranks, sizes),
        ranks,
        Collections.nCopies(sizes.size(), wonBy(id)),
        List.of());
  }

  private static Result.Point wonBy(int id) {
    Result.Win win = new Result.Win(new Candidate(false, id, "made-up", 0, 0), 1, 2);
    return new Result.Point(Result.Ranking.NONE, new Result.Ranking(List.of(), List.of(win)));
  }
}
