package io.github.rankgauge.analysis;

import static io.github.rankgauge.analysis.WaitingJobs.assertFactor;
import static io.github.rankgauge.analysis.WaitingJobs.onAQuietMachine;
import static io.github.rankgauge.analysis.WaitingJobs.siteIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.rankgauge.collectives.Collectives;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.monitor.Monitor;
import io.github.rankgauge.monitor.Region;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.run.Traffic;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Ranks;
import io.github.rankgauge.testing.Site;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two ranks work for 3 and 9 ms in turn, so serialization efficiency is two thirds. */
class WaitsInEveryLanguageTest {
  private static final String SOURCE =
      "java/io/github/rankgauge/analysis/WaitsInEveryLanguageTest.java";

  @TempDir Path folder;

  @Test
  void inFortran() throws Exception {
    for (Site site : Site.forSlowTests()) {
      List<String> job =
          Job.words(
              Job.measured("out"), site.launch(2), site.compileFortran(folder, "turns", "-g"));
      check(job, "Global", siteIn("fortran/turns.F90", "! waits here"));
    }
  }

  @Tag("full")
  @Test
  void inPython() throws Exception {
    Path script = Job.PROJECT.resolve("src/test/python/turns.py");
    check(
        Job.words(Job.measured("out"), Job.mpirun(2), "/usr/bin/python3", script),
        "Global",
        siteIn("python/turns.py", "# waits here"));
  }

  @Test
  void inJavaUnderTheProbeWithOurOwnCollectives() throws Exception {
    check(
        Job.words(Job.measured("out"), Job.mpirun(2), Job.java(getClass(), "fast")),
        "steps",
        siteIn(SOURCE, "// in ours"));
  }

  @Test
  void throughAMonitorWhoseRanksAreNotTheWorlds() throws Exception {
    Analysis analysis =
        check(
            Job.words(Job.mpirun(2), Job.java(getClass(), "monitor")),
            "steps",
            siteIn(SOURCE, "// in MPI's"));
    assertThat(analysis.run().traffic())
        .containsExactly(new Traffic(0, 1, 101, 404), new Traffic(1, 0, 101, 808));
  }

  @Test
  void throughAMonitorOnTwoNodesWhoseClocksDifferAndDrift() throws Exception {
    assumeFalse(Site.isolated().isEmpty(), "there are no network namespaces");
    List<String> job =
        Job.words(
            WaitingJobs.onTwoNodes(),
            WaitingJobs.skewedRanks(folder),
            Job.java(getClass(), "monitor"));
    Analysis analysis = check(job, "steps", siteIn(SOURCE, "// in MPI's"));
    assertThat(analysis.timeline().orElseThrow().clockError()).isBetween(1L, 500_000L);
  }

  public static void main(String[] arguments) {
    Mpi.run(
        mpi -> {
          Comm reversed = mpi.world().split(0, -mpi.world().rank());
          if (arguments[0].equals("fast")) {
            try (Collectives fast = Collectives.on(reversed)) {
              takeTurns(reversed, () -> fast.barrier()); // in ours
            }
            return;
          }
          int other = 1 - reversed.rank();
          Buffer sent = Buffer.of(new int[1 + reversed.rank()]);
          Buffer received = Buffer.of(new int[2]);
          try (Monitor monitor = Monitor.start(reversed)) {
            takeTurns(
                reversed, () -> reversed.sendReceive(sent, other, received, other, 0)); // in MPI's
            monitor.write(Path.of("out.json"));
          }
        });
  }

  private static void takeTurns(Comm comm, Runnable meet) {
    Region steps = Region.named("steps");
    Ranks.work(1);
    meet.run();
    steps.start();
    for (int step = 0; step < 100; step++) {
      Ranks.work(step % 2 == comm.rank() ? 9 : 3);
      meet.run();
    }
    steps.stop();
  }

  private Analysis check(List<String> job, String region, String site) throws Exception {
    Path run = folder.resolve(job.contains("monitor") ? "out.json" : "out");
    onAQuietMachine(
        () -> {
          Job.in(folder, job).run().succeeded();
          Analysis analysis = Analysis.of(run);
          assertFactor(analysis.region(region), Factor.MPI_SERIALIZATION_EFFICIENCY, 2.0 / 3);
          assertFactor(analysis.region(region), Factor.MPI_LOAD_BALANCE, 1);
          WaitingJobs.assertFirstFinding(analysis, "serialization", "0-1", site);
        });
    return Analysis.of(run);
  }
}
