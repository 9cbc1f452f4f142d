package io.github.rankgauge.mpi;

import static io.github.rankgauge.mpi.EveryCollectiveTest.misused;
import static io.github.rankgauge.mpi.EveryCollectiveTest.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Datatype;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Longs;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.Records;
import io.github.rankgauge.testing.Scenarios;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class WindowEpochsTest {
  record Pair(double value, int id) {}

  @TestFactory
  Stream<DynamicTest> onTwoRanks(@TempDir Path folder) {
    return Scenarios.run(getClass(), 2, folder);
  }

  public static void postAndStart(Comm world) {
    int other = 1 - world.rank();
    Ints memory = Memory.host().ints(5);
    Window window = world.window(memory, Map.of("no_locks", "true"));
    Datatype everyOther = Datatype.INT.resized(2);
    int[] fetched = new int[3];
    List<Runnable> accesses =
        List.of(
            () -> window.put(Buffer.of(new int[] {1, 2, 3}), other, 0, everyOther),
            () -> window.accumulate(Buffer.of(new int[] {10, 10}), other, 2, everyOther, Op.SUM),
            () -> window.get(Buffer.of(fetched), other, 0, everyOther));
    for (Runnable access : accesses) {
      window.post(other);
      window.start(other);
      access.run();
      window.complete();
      if (world.rank() == 0) {
        window.await();
      }
      while (world.rank() == 1 && !window.test()) {
        Thread.yield();
      }
    }
    assertThat(memory.toArray()).containsExactly(1, 0, 12, 0, 13);
    assertThat(fetched).containsExactly(1, 12, 13);

    misused(window::complete, "start was not called");
    misused(window::await, "not posted");
    misused(window::test, "not posted");
    refused(() -> window.post(2), "no rank 2");
    window.post();
    window.start();
    misused(window::post, "posted already");
    misused(window::start, "not completed");
    misused(window::fence, "is open");
    misused(window::free, "is open");
    misused(() -> window.put(Buffer.of(fetched), other, 0), "a start with the target");
    refused(() -> window.put(Buffer.of(fetched), other, 1, everyOther), "are not among");
    refused(
        () -> window.put(Buffer.of(fetched), other, 0, Datatype.INT.contiguous(2)), "whole number");
    window.complete();
    window.await();
    window.setName("halo");
    window.setHints(Map.of("accumulate_ordering", "none"));
    assertThat(window.name()).isEqualTo("halo");
    assertThat(window.hints()).isNotEmpty();
    window.free();
  }

  public static void requestsEndWithinALock(Comm world) {
    int other = 1 - world.rank();
    Window window = world.window(Memory.host().ints(2));
    int[] old = new int[2];
    misused(() -> window.startGet(Buffer.of(old), other, 0), "needs a lock");
    misused(window::sync, "no lock");
    window.lock(other);
    window.startPut(Buffer.of(new int[] {1, 2}), other, 0).await();
    window.flush(other);
    window.startAccumulate(Buffer.of(new int[] {10, 10}), other, 0, Op.SUM).await();
    window
        .startGetAndAccumulate(Buffer.of(new int[] {2, 2}), Buffer.of(old), other, 0, Op.PRODUCT)
        .await();
    assertThat(old).containsExactly(11, 12);
    window.getAndAccumulate(Buffer.of(old), Buffer.of(old), other, 0, Op.NO_OP);
    window.flushLocal(other);
    assertThat(old).containsExactly(22, 24);
    assertThat(window.fetchAndUpdate(other, 1, 99, Op.NO_OP)).isEqualTo(24);
    window.flushLocalAll();
    window.sync();
    refused(() -> window.accumulate(Buffer.of(old), other, 0, Op.NO_OP), "NO_OP");
    refused(
        () -> window.getAndAccumulate(Buffer.of(old), Buffer.of(new int[1]), other, 0, Op.SUM),
        "differ in size");
    Request getting = window.startGet(Buffer.of(old).slice(0, 1), other, 1);
    window.unlock(other);
    misused(window::free, "Await it first");
    getting.await();
    assertThat(old[0]).isEqualTo(24);
    window.free();
  }

  public static void aDynamicWindowTakesBuffersAsTheyCome(Comm world) {
    DynamicWindow window = world.dynamicWindow();
    Longs counters = Memory.host().longs(3);
    Records<Pair> pairs = Memory.host().records(Pair.class, 2);
    Attachment own = window.attach(counters);
    refused(() -> window.attach(counters.slice(1, 1)), "overlaps");
    refused(() -> window.attach(Buffer.of(new long[1])), "off the heap");
    List<Attachment> theirs =
        world.allGatherObjects(List.of(own, window.attach(pairs))).get(1 - world.rank());
    Attachment target = theirs.get(0);
    Records<Pair> sent = Memory.host().records(Pair.class, 1);
    sent.set(0, new Pair(0.5, 7));
    long[] old = new long[3];
    window.lockAll();
    window.put(sent, theirs.get(1), 1);
    window.startPut(Buffer.of(new long[] {1, 2, 3}), target, 0).await();
    window.flushAll();
    window.accumulate(Buffer.of(new long[] {10, 10}), target, 0, Datatype.LONG.resized(2), Op.SUM);
    assertThat(window.compareAndSwap(target, 1, 2, 5)).isEqualTo(2);
    assertThat(window.fetchAndUpdate(target, 2, 1, Op.SUM)).isEqualTo(13);
    window.startGet(Buffer.of(old), target, 0).await();
    assertThat(old).containsExactly(11, 5, 14);
    refused(() -> window.get(Buffer.of(old), target, 1), "are not among");
    refused(() -> window.get(Buffer.of(new double[1]), target, 0), "differ in type");
    window.unlockAll();
    world.barrier();
    assertThat(pairs.get(1)).isEqualTo(new Pair(0.5, 7));
    assertThatIllegalStateException().isThrownBy(counters::close);
    refused(() -> window.detach(target), "another rank's");
    window.detach(own);
    counters.close();
    DynamicWindow second = world.dynamicWindow();
    refused(() -> second.get(Buffer.of(old), target, 0), "another window");
    second.free();
    window.free();
    pairs.close();
  }
}
