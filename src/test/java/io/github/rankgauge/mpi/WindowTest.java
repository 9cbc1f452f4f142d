package io.github.rankgauge.mpi;

import static io.github.rankgauge.mpi.EveryCollectiveTest.buffer;
import static io.github.rankgauge.mpi.EveryCollectiveTest.refused;
import static io.github.rankgauge.mpi.EveryCollectiveTest.valuesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Datatype;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Longs;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.testing.Scenarios;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class WindowTest {
  @TestFactory
  Stream<DynamicTest> onTwoRanks(@TempDir Path folder) {
    return Scenarios.run(getClass(), 2, folder);
  }

  public static void fencesCompletePutsGetsAndSums(Comm world) {
    int other = 1 - world.rank();
    Ints memory = buffer(new int[] {world.rank(), 0, 0, 0}, false);
    int[] fetched = {9, 9, 9};
    Window window = world.window(memory);
    window.fence();
    window.put(Buffer.of(new int[] {5, 0, 6}).as(Datatype.INT.vector(2, 1, 2)), other, 1);
    window.get(Buffer.of(fetched).slice(1, 1), other, 0);
    window.accumulate(buffer(new int[] {10}, false), 0, 3, Op.SUM);
    System.gc();
    window.fence();
    assertThat(valuesOf(memory)).containsExactly(world.rank(), 5, 6, world.rank() == 0 ? 20 : 0);
    assertThat(fetched).containsExactly(9, other, 9);
    assertThatIllegalStateException().isThrownBy(memory::close);
    window.free();
    window.free();
    memory.close();
    assertThatIllegalStateException().isThrownBy(window::fence).withMessageContaining("freed");
  }

  public static void aLockedCounterLosesNoUpdate(Comm world) {
    Longs counter = Memory.host().longs(world.rank() == 0 ? 3 : 0);
    Window window = world.window(counter);
    long[] value = new long[1];
    for (int i = 0; i < 20; i++) {
      window.lock(0);
      window.get(Buffer.of(value), 0, 0);
      window.flush(0);
      window.put(Buffer.of(new long[] {value[0] + 1}), 0, 0);
      window.unlock(0);
    }
    world.barrier();
    window.lockAll();
    assertThat(world.allReduce(window.fetchAndUpdate(0, 1, 5, Op.SUM), Op.SUM)).isEqualTo(5);
    assertThat(world.allReduce(window.compareAndSwap(0, 2, 0, 7), Op.SUM)).isEqualTo(7);
    window.flushAll();
    window.unlockAll();
    window.free();
    assertThat(counter).hasToString(world.rank() == 0 ? "long[3] {40, 10, 7}" : "long[0] {}");
  }

  /** These windows are left for the end of MPI to free. */
  public static void whatLibrariesCombineWronglyIsRefused(Comm world) {
    for (Buffer memory : List.of(Memory.host().bytes(2), Memory.host().records(ValueAt.class, 2))) {
      Window window = world.window(memory);
      window.fence();
      refused(() -> window.accumulate(memory.slice(0, 1), 0, 1, Op.SUM), "a window");
      window.put(memory.slice(0, 1), 1 - world.rank(), 1);
      window.fence();
    }
  }

  public static void misuseThrows(Comm world) {
    Ints one = Memory.host().ints(1);
    refused(() -> world.window(Buffer.of(new int[1])), "off the heap");
    refused(
        () -> world.window(world.rank() == 0 ? one : Memory.host().floats(1)), "differ in type");
    Window window = world.window(Memory.host().ints(2));
    assertThatIllegalStateException()
        .isThrownBy(() -> window.put(one, 0, 0))
        .withMessageContaining("fence or a lock");
    assertThatIllegalStateException().isThrownBy(() -> window.unlock(0));
    window.lockShared(0);
    refused(() -> window.put(one, 0, 2), "are not among rank 0's 2");
    refused(() -> window.get(one, 2, 0), "no rank 2");
    refused(() -> window.put(Memory.host().floats(1), 0, 0), "differ in type");
    refused(() -> window.accumulate(one, 0, 0, Op.ofInts(Integer::sum)), "predefined");
    assertThatIllegalStateException().isThrownBy(() -> window.lock(0));
    assertThatIllegalStateException().isThrownBy(window::fence);
    assertThatIllegalStateException().isThrownBy(window::free);
    window.get(one, 0, 1);
    assertThatIllegalStateException().isThrownBy(one::close);
    window.unlock(0);
    window.free();
    one.close();
  }

  public static void ranksOfANodeShareMemory(Comm world) {
    Doubles kept;
    try (SharedWindow<Doubles> shared = world.sharedWindow(Doubles.class, world.rank() + 1)) {
      assertThat(shared.all()).hasToString("double[3] {0.0, 0.0, 0.0}");
      shared.fence();
      shared.local().set(0, world.rank() + 1);
      shared.fence();
      assertThat(shared.all()).hasToString("double[3] {1.0, 2.0, 0.0}");
      kept = shared.of(1);
    }
    assertThatIllegalStateException().isThrownBy(() -> kept.get(0));
    try (Comm alone = world.split(world.rank(), 0);
        SharedWindow<Ints> own = alone.sharedWindow(Ints.class, 2);
        SharedWindow<Bytes> empty = world.sharedWindow(Bytes.class, 0)) {
      assertThat(own.local().size() + empty.all().size()).isEqualTo(2);
    }
    refused(() -> world.sharedWindow(Ints.class, -world.rank()), "count -1");
  }
}
