package io.github.rankgauge.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.monitor.Monitor;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.QuickCases;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleTest {
  @TempDir Path folder;

  @QuickCases(1)
  @ParameterizedTest
  @ValueSource(strings = {"throwInRun", "throwInTry", "throwInThread"})
  void aThrowOnOneRankEndsTheJob(String program) throws Exception {
    for (Site site : Site.forSlowTests()) {
      Job.Result result = onTwoRanks(site, program).run();
      assertThat(result.exitCode()).as("%s: %s", site, result).isNotZero();
      assertThat(result.err())
          .contains(
              "Rank 1 failed", "ArithmeticException: on purpose", "at " + getClass().getName());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"lateRank", "serialized", "multiple", "besideAListener"})
  void aJobEndsWell(String program) throws Exception {
    for (Site site : Site.forSlowTests()) {
      assertThat(onTwoRanks(site, program).run().succeeded().out())
          .containsIgnoringWhitespaces("done done");
    }
  }

  @Tag("full")
  @QuickCases(2)
  @ParameterizedTest
  @ValueSource(strings = {"funneledAndLate", "closedOnAnotherThread", "closedInRun", "lateExit"})
  void onlyTheThreadThatStartedMpiFinalizesIt(String program) throws Exception {
    for (Site site : Site.forSlowTests()) {
      Path rules = site.compile(folder, "thread_rules", "-shared", "-fPIC");
      Job job =
          Job.in(folder, site.launch(2), "LD_PRELOAD=" + rules, Job.java(getClass(), program));
      assertThat(job.run().succeeded().err().lines()).filteredOn("finalized"::equals).hasSize(2);
    }
  }

  @Tag("full")
  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#all")
  void aRankThatGivesUpEndsTheJob(Site site) throws Exception {
    Job.Result result = onTwoRanks(site, "giveUp").run();
    assertThat(result.exitCode()).isNotZero();
    assertThat(result.err()).contains("gave up");
  }

  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#all")
  void theLaunchersOwnLibraryIsLoaded(Site site) throws Exception {
    assertThat(onTwoRanks(site, "describe").run().succeeded().out()).contains(site.version());
  }

  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#all")
  void anotherFamilysLibraryIsNamedWithTheRemedy(Site site) throws Exception {
    assumeThat(Site.all()).contains(Site.MPICH_4);
    String other = site.isOpenMpi() ? "libmpich.so.12" : "libmpi.so.40";
    Job.Result result = onTwoRanks(site, "describe").with("RANKGAUGE_MPI_LIBRARY", other).run();
    assertThat(result.exitCode()).isNotZero();
    assertThat(result.err()).contains("The launcher is", "Unset it");
  }

  @Test
  void noLauncherMakesOneRankAndLeavesNoFiles() throws Exception {
    Path temporary = Files.createDirectory(folder.resolve("temporary"));
    Job.in(folder, Job.java(getClass(), "alone"))
        .with("JAVA_TOOL_OPTIONS", "-Xcheck:jni -Djava.io.tmpdir=" + temporary)
        .run()
        .succeeded();
    try (Stream<Path> left = Files.list(temporary)) {
      assertThat(left).isEmpty();
    }
  }

  @Test
  void nativesLoadWithNoHomeAndNoTemporaryFolder() throws Exception {
    Job.in(folder, Job.java(getClass(), "alone"))
        .with("JAVA_TOOL_OPTIONS", "-Duser.home=/missing -Djava.io.tmpdir=/missing")
        .run()
        .succeeded();
  }

  @Test
  void aWrongLibraryIsNamed() throws Exception {
    Job.Result result =
        Job.in(folder, Job.java(getClass(), "alone"))
            .with("RANKGAUGE_MPI_LIBRARY", "libm.so.6")
            .run();
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.err()).contains("RANKGAUGE_MPI_LIBRARY", "neither Open MPI nor MPICH");
  }

  @Test
  void aLauncherWhoseRanksStayAloneIsNamed() throws Exception {
    Job.Result result =
        Job.in(folder, Job.java(getClass(), "alone")).with("SLURM_STEP_NUM_TASKS", 4).run();
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.err()).contains("srun started 4 ranks, but Open MPI sees each alone");
  }

  public static void main(String[] arguments) throws Exception {
    LifecycleTest.class.getDeclaredMethod(arguments[0]).invoke(null);
    System.out.println("done");
  }

  static void describe() {
    Mpi.run(
        mpi -> {
          double start = mpi.time();
          Thread.sleep(20);
          assertThat(mpi.time() - start).isGreaterThan(0.019).isGreaterThan(mpi.tick());
          assertThat(mpi.standardVersion()).matches("[3-9][.][0-9]");
          assertThat(mpi.processorName()).isNotEmpty();
          assertThat(mpi.threadLevel()).isEqualTo(ThreadLevel.FUNNELED);
          System.out.println(mpi.libraryVersion());
        });
  }

  static void throwInRun() {
    Mpi.run(mpi -> failOnRankOne(mpi.world()));
  }

  static void throwInTry() {
    try (Mpi mpi = Mpi.init();
        Monitor monitor = Monitor.start(mpi.world())) {
      failOnRankOne(mpi.world());
    }
  }

  static void throwInThread() {
    Mpi.run(
        ThreadLevel.SERIALIZED,
        mpi -> {
          new Thread(() -> failOnRankOne(mpi.world())).start();
          Thread.currentThread().join();
        });
  }

  static void lateRank() throws InterruptedException {
    try (Mpi mpi = Mpi.init()) {
      Thread.sleep(4500L * mpi.world().rank());
    }
  }

  static void funneledAndLate() throws InterruptedException {
    try (Mpi mpi = Mpi.init(ThreadLevel.FUNNELED)) {
      assertThat(mpi.threadLevel()).isEqualTo(ThreadLevel.FUNNELED);
      assertThatThrownBy(inThread(mpi.world()::barrier)::join).hasMessageContaining("FUNNELED");
      mpi.world().barrier();
      Thread.sleep(4500L * mpi.world().rank());
    }
  }

  static void closedOnAnotherThread() {
    Mpi mpi = CompletableFuture.supplyAsync(Mpi::init, task -> new Thread(task).start()).join();
    mpi.world().barrier();
    mpi.close();
  }

  static void closedInRun() {
    Mpi.run(ThreadLevel.SINGLE, Mpi::close);
  }

  static void lateExit() throws InterruptedException {
    lateRank();
    System.exit(0);
  }

  static void giveUp() {
    try {
      throwInTry();
    } catch (ArithmeticException caught) {
      System.err.println("gave up");
      System.exit(3);
    }
  }

  static void alone() {
    Mpi mpi = Mpi.init();
    assertThat(mpi.world().allReduce(5, Op.SUM)).isEqualTo(5);
    mpi.close();
    mpi.close();
    assertThatIllegalStateException()
        .isThrownBy(mpi.world()::barrier)
        .withMessageContaining("finalized");
    assertThatIllegalStateException().isThrownBy(Mpi::init).withMessageContaining("only once");
  }

  static void serialized() {
    Mpi.run(
        ThreadLevel.SERIALIZED,
        mpi -> {
          Comm world = mpi.world();
          if (world.rank() == 1) {
            while (!Files.deleteIfExists(Path.of("refused"))) {
              Thread.sleep(10);
            }
            world.barrier();
            return;
          }
          CompletableFuture<Void> waiting = inThread(world::barrier);
          Thread.sleep(1000);
          assertThatIllegalStateException()
              .isThrownBy(world::barrier)
              .withMessageContaining("MULTIPLE");
          assertThatIllegalStateException()
              .isThrownBy(mpi::close)
              .withMessageContaining("still in");
          Files.createFile(Path.of("refused"));
          waiting.join();
        });
  }

  static void multiple() {
    Mpi.run(
        ThreadLevel.MULTIPLE,
        mpi -> {
          Comm world = mpi.world();
          int other = 1 - world.rank();
          int[] received = new int[1];
          CompletableFuture<Void> receiving =
              inThread(() -> world.receive(Buffer.of(received), other, 0));
          Thread.sleep(100);
          world.send(Buffer.of(new int[] {7}), other, 0);
          receiving.join();
          assertThat(received).containsExactly(7);
        });
  }

  /** While the main thread works, another drops requests, and then another waits in MPI. */
  static void besideAListener() {
    Mpi.run(
        ThreadLevel.MULTIPLE,
        mpi -> {
          Comm self = mpi.self();
          Comm world = mpi.world();
          Buffer nothing = Buffer.of(new int[0]);
          CompletableFuture<Void> dropper =
              inThread(
                  () ->
                      IntStream.range(0, 50_000)
                          .forEach(i -> self.startSend(nothing, Comm.NO_RANK, 0)));
          while (!dropper.isDone()) {
            self.startReceive(nothing, Comm.NO_RANK, 0).await();
          }
          dropper.join();
          CompletableFuture<Void> listener =
              inThread(() -> world.receive(nothing, 1 - world.rank(), 1));
          // More than MPICH can have at once. Open MPI has no such limit, and is slow at this.
          int copies = mpi.libraryVersion().startsWith("MPICH") ? 2100 : 20;
          IntStream.range(0, copies).forEach(i -> self.duplicate().close());
          world.send(nothing, 1 - world.rank(), 1);
          listener.join();
        });
  }

  private static CompletableFuture<Void> inThread(Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task).start());
  }

  private static void failOnRankOne(Comm world) {
    if (world.rank() == 1) {
      throw new ArithmeticException("on purpose");
    }
    world.receive(Buffer.of(new int[1]), 1, 0);
  }

  private Job onTwoRanks(Site site, String program) throws Exception {
    return Job.in(folder, site.launch(2), Job.java(getClass(), program));
  }
}
