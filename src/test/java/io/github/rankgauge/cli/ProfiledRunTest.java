package io.github.rankgauge.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.profile.Profiler;
import io.github.rankgauge.testing.Job;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class ProfiledRunTest {
  private static double sink;

  @TempDir Path folder;

  @Test
  void theHeavyMethodComesFirstAndMpiHasItsTimeAmongBlockedThreads() throws Exception {
    Job.Result result = profiled(Job.mpirun(2), Job.java(getClass()));
    assertThat(result.err().replace('\n', ' '))
        .containsPattern(
            "rank 1, which spends that time in \\S*(heavy|countedLoop) \\(ProfiledRunTest.java:\\d+\\)");
    Profile profile = Profile.read(List.of(folder.resolve("out/run.json")), warning -> {});
    assertMpiTimeIsTheRecorders(profile);
    assertThat(profile.imbalances().get(0).saving()).isCloseTo(0.8e9, withinPercentage(35));
    // The samples alone tell the two waits apart: 1.6 seconds and 0.8.
    assertThat(timeIn(profile, ".barrier") / profile.inMpi()).isBetween(0.5, 0.85);
    assertThat(timeIn(profile, "truncated")).isZero();
    assertThat(timeIn(profile, "not sampled")).as("rank 1's sleep").isBetween(0.5e9, 1.5e9);
    ReportCommandTest.assertRefused(
        ReportCommandTest.execute(
            "profile", folder.resolve("out/run.json"), "-o", folder.resolve("out/profile.json")),
        "an input itself");
    assertThat(folder.resolve("out").toFile().list())
        .contains("profile.json")
        .doesNotContain("stacks.bin");

    Job.in(folder, Job.measured("out"), Job.mpirun(1), Job.compile(folder, "imbalance"))
        .run()
        .succeeded();
    assertThat(folder.resolve("out").toFile().list())
        .contains("run.1.json", "profile.1.json")
        .doesNotContain("profile.json");
  }

  @Tag("full")
  @Test
  void theLibraryProfilesWithNoCommand() throws Exception {
    assertThat(
            Job.in(folder, Job.mpirun(2), Job.java(getClass(), "itself")).run().succeeded().out())
        .containsPattern("paths\nBalancing .*(heavy|countedLoop) would save .*: rank 1 has most");
  }

  @Tag("full")
  @Test
  void aJvmThatDiesKeepsItsProfile() throws Exception {
    Job.Result job =
        Job.in(
                folder,
                Job.rankgauge("run -o out --profile --"),
                Job.mpirun(1),
                Job.java(getClass(), "dies"))
            .run();
    assertThat(job.exitCode()).isNotZero();
    assertThat(timeIn(Profile.read(List.of(folder.resolve("out")), warning -> {}), ".heavy"))
        .isBetween(3e9, 8e9);
  }

  @Test
  @EnabledIfSystemProperty(
      named = "sites",
      matches = ".+",
      disabledReason = "scripts/test installs LAMMPS")
  void lammpsComputesUnderItsOwnNames() throws Exception {
    profiled(Job.mpirun(2), "lmp", "-in", Job.PROJECT.resolve("src/test/resources/liquid.lammps"));
    Profile profile = Profile.read(List.of(folder.resolve("out")), warning -> {});
    assertThat(timeIn(profile, "LAMMPS_NS::PairLJCut::compute [liblammps"))
        .isGreaterThan(0.3 * profile.inclusive(0, Profile.WORK).sum());
    assertThat(timeIn(profile, "truncated")).isLessThan(0.2 * profile.inclusive(0).sum());
  }

  public static void main(String[] arguments) {
    Mpi.run(
        mpi -> {
          for (int i = 0; i < 4; i++) {
            Thread blocked = new Thread(ProfiledRunTest::block);
            blocked.setDaemon(true);
            blocked.start();
          }
          if (List.of(arguments).contains("dies")) {
            heavy(8000);
            Runtime.getRuntime().halt(3);
          }
          Profiler profiler = arguments.length > 0 ? Profiler.start() : null;
          descend(100, mpi.world());
          if (profiler != null) {
            profiler.stop(mpi.world()).ifPresent(System.out::println);
          }
        });
  }

  private static void descend(int depth, Comm world) throws InterruptedException {
    if (depth > 0) {
      descend(depth - 1, world);
      return;
    }
    for (int step = 0; step < 8; step++) {
      heavy(world.rank() == 1 ? 300 : 100);
      world.barrier();
      Thread.sleep(100L * world.rank());
      world.allReduce(1, Op.SUM);
    }
  }

  private static void heavy(long millis) {
    for (long end = System.nanoTime() + millis * 1_000_000; System.nanoTime() < end; ) {
      sink += countedLoop();
    }
  }

  /** It has no safepoint under the serial collector. */
  private static double countedLoop() {
    double sum = 0;
    for (int i = 0; i < 1_000_000; i++) {
      sum = sum * 0.5 + i;
    }
    return sum;
  }

  private static void block() {
    try {
      Pipe.open().source().read(ByteBuffer.allocate(1));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private Job.Result profiled(Object... command) throws Exception {
    return Job.in(folder, Job.rankgauge("run -o out --profile --"), List.of(command))
        .run()
        .succeeded();
  }

  private void assertMpiTimeIsTheRecorders(Profile profile) throws Exception {
    assertThat((double) profile.inMpi())
        .isCloseTo(
            Job.report(folder.resolve("out")).at("/regions/Global/mpiTime").asDouble(),
            withinPercentage(10));
  }

  /** Of the outermost frames with that text. */
  private static double timeIn(Profile profile, String text) {
    return IntStream.range(1, profile.size())
        .filter(
            node ->
                profile.frame(node).contains(text)
                    && !profile.frame(profile.parent(node)).contains(text))
        .mapToDouble(node -> profile.inclusive(node).sum())
        .sum();
  }
}
