package io.github.rankgauge.threads;

import static io.github.rankgauge.testing.Ranks.work;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.monitor.Monitor;
import io.github.rankgauge.monitor.Region;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.ThreadLevel;
import io.github.rankgauge.testing.Job;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Known times, in units of 200 ms. */
class ThreadFactorsTest {
  private static final long UNIT = 200;
  private static final double UNIT_NANOS = UNIT * 1e6;

  private final Monitor monitor = Monitor.start();
  private final Region region = Region.named("hybrid");

  @AfterEach
  void close() {
    monitor.close();
  }

  @Test
  void aSerialPartAndAnUnevenLoop() {
    try (Team team = Team.of(2);
        var scope = region.enter()) {
      work(2 * UNIT);
      team.forStatic(0, 2, (from, to) -> work((1 + 2 * from) * UNIT));
    }
    assertFactors(monitor.local(region), 6, 2, 0, 2);
    assertFactors(monitor.local(Region.global()), 6, 2, 0, 2);
    try (var scope = Region.named("after").enter()) {
      assertThat(monitor.local(Region.named("after")).totals().numCpus()).isEqualTo(1);
    }
  }

  @Test
  void whatAllWaitIsSchedulingAndARegionInsideCoversItsOwnThreads() {
    Region inner = Region.named("inner");
    try (Team team = Team.of(2);
        var scope = region.enter()) {
      team.run(
          member -> {
            try (var own = inner.enter()) {
              work((2 - member) * UNIT);
              team.barrier();
              work((1 + member) * UNIT);
            }
          });
    }
    assertFactors(monitor.local(region), 6, 0, 2, 0);
    assertFactors(monitor.local(inner), 6, 1, 0, 1);
  }

  @Test
  void aSectionUnderWayIsReadAsIfItEndedNow() {
    Metrics[] early = new Metrics[1];
    try (Team team = Team.of(2);
        var scope = region.enter()) {
      team.run(
          member -> {
            work((member == 0 ? 4 : 2) * UNIT);
            if (member == 0) {
              early[0] = monitor.local(region);
              work(UNIT);
            }
          });
    }
    assertFactors(early[0], 6, 2, 0, 0);
    assertFactors(monitor.local(region), 7, 3, 0, 0);
  }

  @Test
  void nestedTeamsAddTheirThreads() throws Exception {
    try (Team outer = Team.of(2);
        Team inner = Team.of(2);
        var scope = region.enter()) {
      outer.run(
          member -> {
            Thread.sleep(UNIT);
            if (member == 1) {
              inner.run(second -> Thread.sleep((2 + second) * UNIT));
            }
          });
    }
    assertThat(monitor.local(region).totals().numCpus()).isEqualTo(3);
    assertFactors(monitor.local(region), 7, 4, 0, 1);
  }

  @Test
  void anExecutorsTasksCountAndItsWaitingCallerDoesNot() throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(2);
    Callable<Object> task = Executors.callable(() -> work(2 * UNIT));
    try (var scope = region.enter()) {
      work(UNIT);
      try (Section section = Section.open(2)) {
        pool.invokeAll(List.of(section.marked(task), section.marked(task)));
        CompletableFuture.runAsync(section.marked(() -> work(2 * UNIT)), section.marking(pool))
            .join();
        assertThatThrownBy(pool.submit(section::close)::get).hasMessageContaining("its opener");
      }
    }
    pool.shutdown();
    assertThat(monitor.local(region).totals().numCpus()).isEqualTo(2);
    assertFactors(monitor.local(region), 7, 2, 0, 1);
  }

  @Test
  void aTeamAndASectionWithinAnOpenSectionAreItsWork() throws Exception {
    try (var scope = region.enter();
        Section outer = Section.open(1);
        Team team = Team.of(2)) {
      team.run(member -> Thread.sleep(2 * UNIT));
    }
    assertFactors(monitor.local(region), 4, 0, 0, 0);

    region.reset();
    ExecutorService pool = Executors.newFixedThreadPool(2);
    Callable<Object> task = Executors.callable(() -> work(2 * UNIT));
    try (var scope = region.enter();
        Section first = Section.open(1);
        Section second = Section.open(1)) {
      pool.invokeAll(List.of(first.marked(task), second.marked(task)));
    }
    pool.shutdown();
    assertThat(monitor.local(region).totals().numCpus()).isEqualTo(2);
    assertFactors(monitor.local(region), 4, 0, 0, 0);
  }

  @Test
  void aTeamStandsByUntilItIsClosedItself() {
    Team wide = Team.of(4);
    wide.run(member -> {});
    try (Team narrow = Team.of(2)) {
      narrow.run(member -> {});
      Section.open(1).close();
      Team.of(3).close();
      assertThat(cpusInSerialCode()).isEqualTo(4);
      CompletableFuture.runAsync(wide::close).join();
      assertThat(cpusInSerialCode()).isEqualTo(2);
    }
    assertThat(cpusInSerialCode()).isEqualTo(1);
  }

  @Test
  void anInterruptEndsWithItsRun() throws Exception {
    try (Team team = Team.of(2)) {
      team.run(member -> Thread.currentThread().interrupt());
      assertThat(Thread.interrupted()).isTrue();
      team.run(member -> assertThat(Thread.interrupted()).isFalse());
    }
  }

  private long cpusInSerialCode() {
    region.reset();
    region.enter().close();
    return monitor.local(region).totals().numCpus();
  }

  @Test
  void threadsThatNeverWorkWait() {
    try (var scope = region.enter();
        Section section = Section.open(3);
        var own = section.work()) {
      work(2 * UNIT);
    }
    assertFactors(monitor.local(region), 2, 4, 0, 0);
  }

  @Test
  void mpiFromTheCallerAndFromMembers(@TempDir Path folder) throws Exception {
    Job.in(folder, Job.measured("out"), Job.mpirun(2), Job.java(Hybrid.class)).run().succeeded();
    assertThat(Job.report(folder.resolve("out")).at("/calls/MPI_Barrier/count").asInt())
        .isEqualTo(2 * (2 + 2 * 100));
  }

  static final class Hybrid {
    public static void main(String[] arguments) {
      Region alone = Region.named("alone");
      Region together = Region.named("together");
      Mpi.run(
          ThreadLevel.MULTIPLE,
          mpi -> {
            Comm world = mpi.world();
            List<Comm> own = List.of(world.duplicate(), world.duplicate());
            try (Team team = Team.of(2);
                Monitor monitor = Monitor.start(world)) {
              Team.Body<InterruptedException> uneven =
                  member -> Thread.sleep((1 + 2 * world.rank()) * UNIT);
              world.barrier();
              try (var scope = alone.enter()) {
                team.run(uneven);
                world.barrier();
              }
              try (var scope = together.enter()) {
                team.run(
                    member -> {
                      uneven.run(member);
                      for (int i = 0; i < 100; i++) {
                        own.get(member).barrier();
                      }
                    });
              }
              Totals first = monitor.collect(alone).totals();
              assertThat(first.mpiWorkerIdleTime() / UNIT_NANOS).isCloseTo(2, within(0.3));
              assertThat(monitor.collect(alone).mpiLoadBalance())
                  .hasValueCloseTo(2 / 3.0, within(0.03));
              Totals second = monitor.collect(together).totals();
              assertThat(second.numMpiCalls()).isEqualTo(400);
              assertThat(second.mpiTime() / UNIT_NANOS).isGreaterThan(3.7);
              assertThat(second.mpiWorkerIdleTime() / UNIT_NANOS).isLessThan(0.3);
            }
          });
    }
  }

  private static void assertFactors(
      Metrics metrics, double useful, double imbalance, double scheduling, double outside) {
    double all = useful + imbalance + scheduling + outside;
    assertFactor(metrics, Factor.OMP_PARALLEL_EFFICIENCY, useful / all);
    assertFactor(metrics, Factor.OMP_COVERAGE_EFFICIENCY, useful / (useful + outside));
    assertFactor(metrics, Factor.OMP_LOAD_BALANCE, (useful + outside) / (all - scheduling));
    assertFactor(metrics, Factor.OMP_SCHEDULING_EFFICIENCY, 1 - scheduling / all);
  }

  private static void assertFactor(Metrics metrics, Factor factor, double expected) {
    assertThat(metrics.get(factor))
        .as("%s of %s", factor, metrics.totals())
        .hasValueCloseTo(expected, within(0.03));
  }
}
