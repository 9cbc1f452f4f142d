package io.github.rankgauge.monitor;

import static io.github.rankgauge.testing.Ranks.ABSENT;
import static io.github.rankgauge.testing.Ranks.SECOND;
import static io.github.rankgauge.testing.Ranks.hybrid;
import static io.github.rankgauge.testing.Ranks.single;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Loss;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.metrics.NodeSummary;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.testing.Scenarios;
import io.github.rankgauge.testing.Site;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Made-up ranks through the real two-stage reduction. A split by color stands for the nodes. */
class ReductionTest {
  private static final int[] ONE_NODE = {0, 0, 0, 0};
  private static final int[] TWO_NODES = {0, 1, 0, 1};

  @TestFactory
  Stream<DynamicTest> onFourRanks(@TempDir Path folder) throws Exception {
    // MPICH does not yield its core, so that so many collectives on too few cores take minutes.
    return Scenarios.run(List.of(Site.OPEN_MPI_4), getClass(), 4, folder);
  }

  public static void noMpiTimeIsARealMinimum(Comm world) {
    Metrics metrics =
        fold(world, ONE_NODE, single(4 * SECOND, 0), single(SECOND, 3 * SECOND), ABSENT, ABSENT);
    assertThat(metrics.mpiLoadBalance()).hasValue(0.625);
    assertThat(metrics.mpiCommunicationEfficiency()).hasValue(1);
  }

  public static void leavingEarlyCountsAsWaiting(Comm world) {
    Metrics metrics = fold(world, ONE_NODE, single(400, 0), single(100, 0), ABSENT, ABSENT);
    assertThat(metrics.totals().idleTime()).isEqualTo(300);
    assertThat(metrics.totals().mpiTime()).isZero();
    for (Model model : Model.values()) {
      assertThat(metrics.in(model).mpiLoadBalance()).hasValue(0.625);
      assertThat(metrics.in(model).parallelEfficiency()).hasValue(0.625);
      assertThat(metrics.in(model).get(Factor.MPI_PARALLEL_EFFICIENCY)).hasValue(0.625);
    }
  }

  public static void theWorkersOfAnEarlyRankIdleToo(Comm world) {
    Totals totals =
        fold(world, ONE_NODE, single(400, 0), hybrid(3, 100, 300, 0, 0, 0, 0, 0, 0), ABSENT, ABSENT)
            .totals();
    assertThat(totals.mpiWorkerIdleTime()).isEqualTo(600);
    assertThat(totals.ompOutsideParallelTime()).isEqualTo(600);
    assertThat(totals.avgCpus()).isEqualTo(4);
  }

  public static void ranksAndNodesThatNeverEnterAreLeftOut(Comm world) {
    Totals totals = fold(world, TWO_NODES, ABSENT, ABSENT, ABSENT, single(3, 1)).totals();
    assertThat(List.of(totals.numMpiRanks(), totals.numNodes(), totals.numAvailableCpus()))
        .containsExactly(1L, 1L, 2L);
    assertThat(totals.idleTime()).isZero();
    assertThat(totals.minMpiNormdNode()).isEqualTo(1);
  }

  public static void moreRanksThanCoresAreNotClamped(Comm world) {
    Metrics metrics =
        fold(
            world,
            new int[] {0, 0, 0, 1},
            single(100, 0),
            single(70, 30),
            single(70, 30),
            single(40, 60));
    assertThat(metrics.totals().numOversubscribedNodes()).isEqualTo(1);
    for (Model model : Model.values()) {
      assertThat(metrics.in(model).get(Factor.MPI_LOAD_BALANCE_IN)).hasValue(0.8);
      assertThat(metrics.in(model).get(Factor.MPI_LOAD_BALANCE_OUT)).hasValue(0.875);
    }
  }

  public static void devicesCountOneByOne(Comm world) {
    List<Readings.Device> two =
        List.of(new Readings.Device(1, 60, 10), new Readings.Device(2, 20, 70));
    Metrics metrics =
        fold(
            world, ONE_NODE, Readings.of("r", single(100, 0), world.rank() == 2 ? two : List.of()));
    assertThat(metrics.get(Factor.GPU_LOAD_BALANCE)).hasValue(80.0 / 120);
    assertThat(metrics.get(Factor.GPU_ORCHESTRATION_EFFICIENCY)).hasValue(0.9);
    assertThat(metrics.totals().gpuInactiveTime()).isEqualTo(40);
    assertThat(metrics.totals().numSharedGpus()).isZero();
  }

  public static void aSharedDeviceGetsTheCappedSum(Comm world) {
    Readings.Device share =
        world.rank() % 2 == 0 ? new Readings.Device(1, 40, 30) : new Readings.Device(2, 70, 5);
    Totals totals =
        fold(world, ONE_NODE, Readings.of("r", single(100, 0), List.of(share))).totals();
    assertThat(List.of(totals.numGpus(), totals.numSharedGpus())).containsOnly(2L);
    assertThat(totals.gpuUsefulTime()).isEqualTo(80 + 100);
    assertThat(totals.gpuCommunicationTime()).isEqualTo(20);
  }

  public static void sumsBeyondALongStayRight(Comm world) {
    long day = 86_400 * SECOND;
    Map<String, Long> rank =
        hybrid(
            100_000, day, 75_000 * day, day / 4, 99_999 * (day / 4), 0, 0, 99_999 * (day / 4), 0);
    Metrics metrics = fold(world, TWO_NODES, rank, rank, rank, rank);
    assertThat(metrics.totals().usefulTime()).isEqualTo(300_000.0 * day);
    assertThat(metrics.parallelEfficiency()).hasValueCloseTo(0.75, within(1e-12));
    assertThat(metrics.mpiLoadBalance()).hasValueCloseTo(1.0, within(1e-12));
  }

  public static void oneRootOrANodeMayAsk(Comm world) {
    RegionReading own = Readings.of("r", single(10L * (world.rank() + 1), 5), List.of());
    try (RegionReduction reduction = reduction(world, TWO_NODES)) {
      Totals all = reduction.toAll(own);
      assertThat(reduction.toRoot(own, 3))
          .isEqualTo(Optional.of(all).filter(totals -> world.rank() == 3));
      assertThat(reduction.onNode(own))
          .isEqualTo(
              world.rank() % 2 == 0
                  ? new NodeSummary(2, 40, 50, 30)
                  : new NodeSummary(2, 60, 30, 40));
    }
  }

  public static void ranksThatAskForDifferentRegionsAllThrow(Comm world) {
    RegionReading own = Readings.of(world.rank() == 2 ? "Aa" : "BB", single(1, 1), List.of());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> fold(world, ONE_NODE, own))
        .withMessageContaining("differ");
  }

  public static void randomRunsKeepTheModelsIdentities(Comm world) {
    Random random = new Random(7);
    for (int trial = 0; trial < 100; trial++) {
      List<Map<String, Long>> ranks = Stream.generate(() -> randomRank(random)).limit(4).toList();
      Metrics metrics =
          fold(
              world,
              random.ints(4, 0, 3).toArray(),
              Readings.of("r", ranks.get(world.rank()), List.of()));
      Totals totals = metrics.totals();
      assertThat(totals.usefulTime())
          .isEqualTo(ranks.stream().mapToDouble(rank -> rank.get("usefulTime")).sum());
      assertProduct(
          metrics,
          Factor.MPI_PARALLEL_EFFICIENCY,
          Factor.MPI_COMMUNICATION_EFFICIENCY,
          Factor.MPI_LOAD_BALANCE_IN,
          Factor.MPI_LOAD_BALANCE_OUT);
      assertProduct(
          metrics,
          Factor.OMP_PARALLEL_EFFICIENCY,
          Factor.OMP_LOAD_BALANCE,
          Factor.OMP_SCHEDULING_EFFICIENCY,
          Factor.OMP_COVERAGE_EFFICIENCY);
      assertProduct(
          metrics.in(Model.MPI),
          Factor.PARALLEL_EFFICIENCY,
          Factor.MPI_COMMUNICATION_EFFICIENCY,
          Factor.MPI_LOAD_BALANCE);
      double lost = metrics.losses().stream().mapToDouble(Loss::seconds).sum() * SECOND;
      assertThat(lost + totals.usefulTime() / totals.numCpus())
          .isCloseTo(totals.elapsedTime(), within(6.0));
    }
  }

  private static void assertProduct(Metrics metrics, Factor whole, Factor... parts) {
    double product = 1;
    for (Factor part : parts) {
      assertThat(metrics.get(part).orElseThrow()).isBetween(0.0, 1 + 1e-12);
      product *= metrics.get(part).orElseThrow();
    }
    assertThat(metrics.get(whole)).hasValueCloseTo(product, within(1e-12));
  }

  private static Map<String, Long> randomRank(Random random) {
    long cpus = 1 + random.nextInt(4);
    long mpi = random.nextInt(1_000_000);
    long serial = random.nextInt(1_000_000);
    long parallel = 1000 + random.nextInt(1_000_000);
    long imbalance = random.nextLong(parallel / 2) * (cpus - 1);
    long scheduling = random.nextLong(parallel / 4) * cpus;
    long gpu = random.nextLong(serial + 1);
    long useful = serial - gpu + cpus * parallel - imbalance - scheduling;
    long workers = cpus - 1;
    return hybrid(
        cpus,
        mpi + serial + parallel,
        useful,
        mpi,
        workers * mpi,
        imbalance,
        scheduling,
        workers * (mpi + serial),
        gpu);
  }

  @SafeVarargs
  private static Metrics fold(Comm world, int[] nodes, Map<String, Long>... ranks) {
    return fold(world, nodes, Readings.of("r", ranks[world.rank()], List.of()));
  }

  private static Metrics fold(Comm world, int[] nodes, RegionReading own) {
    try (RegionReduction reduction = reduction(world, nodes)) {
      return new Metrics("r", reduction.toAll(own));
    }
  }

  private static RegionReduction reduction(Comm world, int[] nodes) {
    Communicator all = Communicator.of(world).privateCopy();
    return new RegionReduction(all, all.split(nodes[world.rank()], 0));
  }
}
