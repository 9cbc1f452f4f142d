package io.github.rankgauge.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.rankgauge.internal.Host;
import io.github.rankgauge.monitor.Monitor;
import io.github.rankgauge.monitor.Region;
import io.github.rankgauge.mpi.CartesianComm;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.internal.Agreement;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Scenarios;
import io.github.rankgauge.testing.Site;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SurveyTest {
  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> onThreeRanks() {
    return Scenarios.run(Site.forSlowTests(), SurveyTest.class, 3, folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "AVX2", "avx512"})
  void theKernelsAreRightOnEachInstructionSet(String widest) throws Exception {
    Job job =
        Job.in(
            folder,
            Job.rankgauge(
                "bench stream --threads 3 --repetitions 1 --format json --sizes 1,200,4K,100001"));
    JsonNode model = job.with("RANKGAUGE_VECTORS", widest).run().json();
    assertThat(model.at("/tables/stream.triad/points").findValuesAsText("bytes"))
        .containsExactly("1", "200", "4096", "100001");
    List<String> sets = List.of("plain", "avx2", "avx512");
    assertThat(model.at("/machine/vectors").asText())
        .isIn(sets.subList(0, sets.indexOf(widest.toLowerCase(Locale.ROOT)) + 1));
  }

  @Test
  void aProcessMeasuresAloneAndKeepsItsCpus() {
    List<Integer> before = Host.allowedCpus();
    Survey survey = MachineModel.local().repetitions(2).upTo(100).stream();
    assertThat(Host.allowedCpus()).isEqualTo(before);
    assertThatIllegalArgumentException()
        .isThrownBy(survey::pingPong)
        .withMessageContaining("two ranks");
    assertThat(survey.model().table("stream.scale").points())
        .extracting(Point::bytes)
        .containsExactly(8L, 16L, 32L, 64L, 100L);
  }

  public static void everyRankGetsTheSameModelAndNothingIsRecorded(Comm world) {
    try (Monitor monitor = Monitor.start(world)) {
      MachineModel model = quick(world).threads(1).all().model();
      assertThat(monitor.local(Region.global()).totals().numMpiCalls()).isZero();
      assertThat(model.tables().keySet())
          .contains(
              "stream.copy",
              "stream.triad",
              "launch",
              "launch.team",
              "pingpong",
              "halo",
              "collective.alltoall")
          .doesNotContain("pingpong.remote");
      assertThat(model.tables().values()).allMatch(table -> table.last().seconds() > 0);
      assertThat(model.identity().binding()).hasSize(3);
      assertThat(Agreement.difference(world, model.identity() + " " + model.tables().hashCode()))
          .isEmpty();
    }
  }

  @Test
  void aStreamTableHasNoLaunchToTakeOffAlsoOnceSaved(@TempDir Path saved) throws Exception {
    MachineModel.local().sizes(64).repetitions(1).stream().model().save(saved.resolve("model"));
    MachineModel model = MachineModel.load(saved.resolve("model"));
    assertThat(model.correctedCopy(64)).isEqualTo(model.copy(64));
  }

  public static void aPatternMayBeDirectedAndLeaveRanksOut(Comm world) {
    int[] none = {};
    int[] sources = world.rank() == 2 ? new int[] {0, 0, Comm.NO_RANK} : none;
    int[] destinations = world.rank() == 0 ? new int[] {2, 2} : none;
    Table halo = quick(world).halo(sources, destinations).model().table("halo");
    assertThat(halo.transfers()).isEqualTo(2 / 3.0);
    assertThat(quick(world).halo(none).model().table("halo").transfers()).isZero();
    try (CartesianComm ring = world.cartesian(new int[] {3, 1}, new boolean[] {true, true})) {
      assertThat(quick(ring).halo().model().table("halo").transfers()).isEqualTo(4);
    }
  }

  public static void oneRanksMistakeIsEveryRanksError(Comm world) {
    boolean wrong = world.rank() == 1;
    assertRefused(() -> quick(world).repetitions(wrong ? 0 : 1).launch(), "repetitions, not 0");
    assertRefused(() -> quick(world).upTo(wrong ? -8 : 8).stream(), "-8 is negative");
    assertRefused(() -> quick(world).upTo(wrong ? 16 : 8).pingPong(), "settings differ");
    assertRefused(() -> quick(world).sizes(Long.MAX_VALUE).stream(), "of memory");
    assertRefused(() -> quick(world).upTo(1L << 50).halo(), "of memory");
    assertRefused(
        () -> quick(world).halo(wrong ? new int[] {0} : new int[0]),
        "rank 1 sends 1 message to rank 0");
    assertRefused(() -> quick(world).halo(wrong ? new int[] {3} : new int[0]), "the neighbour 3");
    assertRefused(() -> quick(world).halo(wrong ? null : new int[0]), "null");
  }

  public static void tooManyThreadsAreNoted(Comm world) {
    int threads = world.allReduce(Host.allowedCpus().size(), Op.MAX) + 1;
    assertThat(quick(world).threads(threads).sizes(8).stream().model().warnings())
        .containsKey("oversubscribed");
  }

  private static Survey quick(Comm comm) {
    return MachineModel.on(comm).repetitions(1).sizes(0, 20, 5000);
  }

  private static void assertRefused(Runnable request, String reason) {
    assertThatIllegalArgumentException().isThrownBy(request::run).withMessageContaining(reason);
  }
}
