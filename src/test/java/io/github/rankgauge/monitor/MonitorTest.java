package io.github.rankgauge.monitor;

import static io.github.rankgauge.testing.Ranks.work;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.run.CallGroup;
import io.github.rankgauge.run.CallSums;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.io.RunFile;
import io.github.rankgauge.testing.Scenarios;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class MonitorTest {
  private static final double TOLERANCE = 0.03;

  @TestFactory
  Stream<DynamicTest> onTwoRanks(@TempDir Path folder) throws Exception {
    return Scenarios.run(getClass(), 2, folder);
  }

  public static void aKnownImbalanceShowsWithAndWithoutABarrier(Comm world) {
    Region whole = Region.named("whole");
    Region compute = Region.named("compute");
    try (Monitor monitor = Monitor.start(world)) {
      try (var outer = whole.enter()) {
        try (var inner = compute.enter()) {
          work(500L * (world.rank() + 1));
        }
        world.barrier();
      }
      List<Metrics> all =
          List.of(
              monitor.collect(whole), monitor.collect(compute), monitor.collect(Region.global()));
      for (Metrics metrics : all) {
        assertThat(metrics.mpiLoadBalance()).hasValueCloseTo(0.75, within(TOLERANCE));
        assertThat(metrics.mpiCommunicationEfficiency()).hasValueCloseTo(1.0, within(TOLERANCE));
      }
      assertThat(monitor.collect(compute).totals().mpiTime()).isZero();
      assertThat(monitor.collectNode(whole).loadBalance()).hasValueCloseTo(0.75, within(TOLERANCE));
      assertThat(monitor.local(whole).parallelEfficiency())
          .hasValueCloseTo(world.rank() == 0 ? 0.5 : 1, within(2 * TOLERANCE));
      assertThat(monitor.collect(whole, 1).isPresent()).isEqualTo(world.rank() == 1);
      assertThat(monitor.collect(Region.global()).totals().numMpiCalls()).isEqualTo(2);
    }
  }

  public static void aRequestPreparedBeforeTheMonitorCountsItsBytes(Comm world) throws Exception {
    int other = 1 - world.rank();
    try (var request =
            world.rank() == 0
                ? world.prepareSend(Buffer.of(new int[25]), other, 0)
                : world.prepareReceive(Buffer.of(new int[25]), other, 0);
        Monitor monitor = Monitor.start(world)) {
      request.start();
      request.await();
      monitor.write(Path.of("prepared.json"));
      assertThat(
              CallSums.of(RunFile.read(Path.of("prepared.json")).calls().get("MPI_Start")).bytes())
          .isEqualTo(200);
    }
  }

  public static void theFileMatchesRegionsByNameAndCallsByInnermostRegion(Comm world)
      throws Exception {
    try (Monitor monitor = Monitor.start(world)) {
      Region.named("only on " + world.rank()).enter().close();
      Region outer = Region.named(world.rank() == 0 ? "a" : "b");
      Region inner = Region.named(world.rank() == 0 ? "b" : "a");
      try (var first = outer.enter()) {
        world.allReduce(1, Op.SUM);
        world.allReduce(1, Op.SUM);
        inner.start();
        world.allReduce(1, Op.SUM);
        world.broadcast(Buffer.of(new double[100]), 0);
      }
      monitor.write(Path.of("run.json"));
      Metrics collected = monitor.collect(Region.named("only on 1"));
      inner.stop();

      Run run = RunFile.read(Path.of("."));
      assertThat(run.regions()).containsOnlyKeys("Global", "a", "b", "only on 0", "only on 1");
      assertThat(run.regions().get("only on 1").totals()).isEqualTo(collected.totals());
      assertThat(run.regions().get("only on 1").ranks().rankAt(0)).isEqualTo(1);
      assertThat(run.regions().get("a").totals().numStillOpen()).isEqualTo(1);
      assertThat(run.regions().get("a").totals().numMpiCalls()).isEqualTo(6);
      assertThat(run.calls()).containsOnlyKeys("MPI_Allreduce", "MPI_Bcast");
      assertThat(run.calls().get("MPI_Allreduce"))
          .extracting(
              CallGroup::region,
              CallGroup::maxBytes,
              CallGroup::commSize,
              group -> group.sums().count())
          .containsExactlyInAnyOrder(tuple("a", 4L, 2L, 3L), tuple("b", 4L, 2L, 3L));
    }
  }

  public static void manyRegionsKeepTheirCalls(Comm world) {
    try (Comm alone = world.split(world.rank(), 0);
        Monitor monitor = Monitor.start(alone)) {
      for (int i = 0; i < 1000; i++) {
        alone.allReduce(1, Op.SUM);
        try (var scope = Region.named("step " + i).enter()) {
          alone.barrier();
        }
      }
      assertThat(monitor.collect(Region.global()).totals().numMpiCalls()).isEqualTo(2000);
    }
  }

  public static void anUnwritableFileThrowsOnEveryRank(Comm world) {
    try (Monitor monitor = Monitor.start(world)) {
      assertThatThrownBy(() -> monitor.write(Path.of("missing/run.json")))
          .isInstanceOf(UncheckedIOException.class)
          .hasMessageContaining("No such file");
    }
  }
}
