package io.github.rankgauge.monitor;

import static io.github.rankgauge.testing.Ranks.work;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.run.io.RunFile;
import io.github.rankgauge.testing.Job;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Regions in a process with no MPI. */
class RegionTest {
  private static final long MILLI = 1_000_000;

  private final Monitor monitor = Monitor.start();
  private final Region first = Region.named("first");
  private final Region second = Region.named("second");

  @TempDir Path folder;

  @AfterEach
  void close() {
    monitor.close();
  }

  @Test
  void visitsAddUpToWhatTheJdksClockSays() {
    long outside = 0;
    for (int i = 0; i < 3; i++) {
      long start = System.nanoTime();
      try (var scope = first.enter()) {
        work(20);
      }
      outside += System.nanoTime() - start;
      work(20);
    }
    assertThat(totals(first).numMeasurements()).isEqualTo(3);
    assertThat(totals(first).elapsedTime()).isBetween(60 * MILLI - 10_000, outside + 10_000);
    assertThat(monitor.collect(first).parallelEfficiency()).hasValue(1);
  }

  @Test
  void regionsMayOverlapAndRecurse() {
    first.start();
    first.start();
    work(10);
    second.start();
    first.stop();
    work(10);
    first.stop();
    long ended = totals(first).elapsedTime();
    work(10);
    second.stop();
    assertThat(totals(first).numMeasurements()).isEqualTo(1);
    assertThat(totals(first).elapsedTime()).isEqualTo(ended).isGreaterThan(19 * MILLI);
    assertThat(totals(second).elapsedTime()).isGreaterThan(19 * MILLI);
  }

  @Test
  void aResetForgetsThePastAndKeepsTheVisit() {
    first.enter().close();
    first.reset();
    assertThat(totals(first).numMpiRanks()).isZero();
    first.start();
    work(30);
    long reset = System.nanoTime();
    first.reset();
    first.stop();
    long since = System.nanoTime() - reset;
    assertThat(totals(first).elapsedTime()).isBetween(0L, since + 10_000);
    assertThat(totals(first).numMeasurements()).isEqualTo(1);
  }

  @Test
  void nothingIsMeasuredUntilAskedFor() {
    monitor.close();
    first.enter().close();
    try (Monitor later = Monitor.start()) {
      assertThat(later.collect(first).totals().numMeasurements()).isZero();
    }
    assertThatIllegalStateException()
        .isThrownBy(() -> monitor.collect(first))
        .withMessageContaining("closed");
  }

  @Test
  void misuseThrows() {
    assertThatIllegalStateException()
        .isThrownBy(first::stop)
        .withMessageContaining("Region[first], which is not open");
    assertThatIllegalStateException().isThrownBy(Region.global()::stop);
    assertThatIllegalStateException().isThrownBy(Region.named("Global")::reset);
    assertThatIllegalArgumentException().isThrownBy(() -> Region.named("x".repeat(70_000)));
    assertThatIllegalArgumentException().isThrownBy(() -> Region.named("\ud800"));
  }

  @Test
  void threadsInsideAtOnceAreAllAccountedFor() {
    CyclicBarrier together = new CyclicBarrier(3);
    Runnable visit =
        () -> {
          try (var scope = first.enter()) {
            together.await();
            work(10);
          } catch (Exception interrupted) {
            throw new IllegalStateException(interrupted);
          }
        };
    Stream.generate(() -> inThread(visit)).limit(3).toList().forEach(CompletableFuture::join);
    Totals totals = totals(first);
    assertThat(totals.numCpus()).isEqualTo(3);
    assertThat(totals.usefulTime()).isGreaterThan(29 * MILLI);
    assertThat(totals.usefulTime() + totals.ompOutsideParallelTime())
        .isEqualTo(3.0 * totals.elapsedTime());
  }

  @Test
  void anotherThreadMayStopAVisit() {
    inThread(first::start).join();
    first.stop();
    assertThat(totals(first).numStillOpen()).isZero();
  }

  @Test
  void theLocksFavouriteAndOtherThreadsLoseNoVisit() throws Exception {
    Job.in(folder, Job.java(getClass())).run().succeeded();
  }

  /** In a process of its own, where no earlier test has ended the favour. */
  public static void main(String[] arguments) throws Exception {
    Region shared = Region.named("shared");
    AtomicBoolean done = new AtomicBoolean();
    long[] visits = new long[2];
    try (Monitor monitor = Monitor.start()) {
      CompletableFuture<Void> favourite =
          inThread(
              () -> {
                for (; !done.get(); visits[0]++) {
                  shared.enter().close();
                }
              });
      Thread.sleep(500);
      for (; visits[1] < 200_000; visits[1]++) {
        shared.enter().close();
      }
      done.set(true);
      favourite.join();
      assertThat(monitor.collect(shared).totals().numMeasurements())
          .isEqualTo(visits[0] + visits[1]);
    }
  }

  @Test
  void anyNameSurvivesTheFile() throws Exception {
    List<String> names =
        List.of(
            "",
            "a \"quoted\" \\ name\n\0",
            "größe 😀",
            "x".repeat(60_000) + 1,
            "x".repeat(60_000) + 2);
    names.forEach(name -> Region.named(name).enter().close());
    monitor.write(folder);
    assertThat(RunFile.read(folder).regions())
        .hasSize(names.size() + 1)
        .containsKeys(names.toArray(String[]::new));
  }

  @Test
  void onlyItsOwnFileIsReplaced() throws Exception {
    Path file = Files.writeString(folder.resolve("mine.json"), "earlier");
    monitor.write(file);
    monitor.write(file);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("mine.json", "mine.1.json");
    assertThat(folder.resolve("mine.1.json")).hasContent("earlier");
    assertThatThrownBy(() -> monitor.write(folder.resolve("missing/run.json")))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("No such file");
  }

  private Totals totals(Region region) {
    return monitor.local(region).totals();
  }

  private static CompletableFuture<Void> inThread(Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task).start());
  }
}
