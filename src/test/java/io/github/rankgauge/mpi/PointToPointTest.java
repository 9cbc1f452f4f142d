package io.github.rankgauge.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Length;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.Records;
import io.github.rankgauge.testing.Scenarios;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class PointToPointTest {
  record Cell(byte kind, double mass) {}

  record Particle(short id, Cell cell, @Length(2) float[] place, boolean alive) {}

  @TestFactory
  Stream<DynamicTest> onTwoRanks(@TempDir Path folder) throws Exception {
    return Scenarios.run(getClass(), 2, folder);
  }

  public static void everyTypeTravelsBetweenHeapAndNativeMemory(Comm world) {
    Memory host = Memory.host();
    List<Buffer> arrays =
        List.of(
            Buffer.of(new byte[] {1, -2}),
            Buffer.of(new short[] {1, -2}),
            Buffer.of(new char[] {'a', 'z'}),
            Buffer.of(new int[] {1, -2}),
            Buffer.of(new long[] {1, -2}),
            Buffer.of(new float[] {1, -2}),
            Buffer.of(new double[] {1, -2}),
            Buffer.of(new boolean[] {false, true}));
    List<Buffer> offHeap =
        List.of(
            host.bytes(2),
            host.shorts(2),
            host.chars(2),
            host.ints(2),
            host.longs(2),
            host.floats(2),
            host.doubles(2),
            host.booleans(2));
    for (int i = 0; i < arrays.size(); i++) {
      String expected = arrays.get(i).toString();
      if (world.rank() == 0) {
        world.send(arrays.get(i), 1, i);
        offHeap.get(i).copyTo(arrays.get(i));
        assertThat(world.receive(arrays.get(i), 1, i)).isEqualTo(new Status(1, i, 2));
        assertThat(arrays.get(i)).hasToString(expected);
      } else {
        world.receive(offHeap.get(i), 0, i);
        assertThat(offHeap.get(i)).hasToString(expected);
        world.send(offHeap.get(i), 0, i);
      }
    }
  }

  public static void aShortMessageLeavesTheRestAlone(Comm world) {
    int[] values = {9, 9, 9, 9};
    if (world.rank() == 0) {
      world.send(Buffer.of(new int[] {1, 2, 3}).slice(1, 2), 1, 7);
      world.send(Buffer.of(new int[0]), 1, 8);
    } else {
      Status status = world.receive(Buffer.of(values).slice(1, 3), Comm.ANY_SOURCE, Comm.ANY_TAG);
      assertThat(status).isEqualTo(new Status(0, 7, 2));
      assertThat(world.startReceive(Buffer.of(values), 0, Comm.ANY_TAG).await())
          .isEqualTo(new Status(0, 8, 0));
      assertThat(values).containsExactly(9, 2, 3, 9);
    }
  }

  public static void requestsExchangeLargeArrays(Comm world) {
    int other = 1 - world.rank();
    double[] sent = new double[5_000_000];
    double[] received = new double[sent.length];
    Arrays.setAll(sent, i -> i + world.rank());
    Request receive = world.startReceive(Buffer.of(received), other, 3);
    Request send = world.startSend(Buffer.of(sent), other, 3);
    System.gc();
    assertThat(send.await()).isEqualTo(new Status(world.rank(), 3, sent.length));
    assertThat(receive.await())
        .isEqualTo(new Status(other, 3, sent.length))
        .isEqualTo(receive.await());
    Arrays.setAll(sent, i -> i + other);
    assertThat(Arrays.equals(received, sent)).isTrue();
  }

  public static void aDroppedRequestKeepsItsBuffer(Comm world) throws InterruptedException {
    int count = 1 << 20;
    if (world.rank() == 0) {
      Doubles data = Memory.host().doubles(count);
      data.set(count - 1, 42);
      world.startSend(data, 1, 0);
      data = null;
      System.gc();
      Thread.sleep(100);
    }
    world.barrier();
    if (world.rank() == 1) {
      Doubles data = Memory.host().doubles(count);
      world.receive(data, 0, 0);
      assertThat(data.get(count - 1)).isEqualTo(42);
    }
  }

  public static void noRankIsAPeerThatMovesNothing(Comm world) {
    Ints data = Buffer.of(new int[] {5});
    world.send(data, Comm.NO_RANK, 0);
    Status nothing = new Status(Comm.NO_RANK, Comm.ANY_TAG, 0);
    assertThat(world.receive(data, Comm.NO_RANK, 0)).isEqualTo(nothing);
    assertThat(world.startReceive(data, Comm.NO_RANK, 0).await()).isEqualTo(nothing);
    assertThat(data.get(0)).isEqualTo(5);
  }

  public static void recordsTravelAsStructs(Comm world) {
    Particle particle = new Particle((short) 7, new Cell((byte) 3, 2.5), new float[] {1, 2}, true);
    try (Records<Particle> particles = Memory.host().records(Particle.class, 3)) {
      if (world.rank() == 0) {
        particles.set(1, particle);
        world.send(particles.slice(0, 2), 1, 0);
      } else {
        assertThat(world.receive(particles, 0, 0).count()).isEqualTo(2);
        assertThat(particles.get(1)).usingRecursiveComparison().isEqualTo(particle);
      }
    }
  }

  public static void blockingCallsAllocateNothing(Comm world) {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    Doubles data = Memory.host().doubles(1);
    int calls = 10_000;
    long before = 0;
    for (int i = -1; i < calls; i++) {
      before = i == 0 ? threads.getCurrentThreadAllocatedBytes() : before;
      world.send(data, 1 - world.rank(), 0);
      world.receive(data, 1 - world.rank(), 0);
      world.allReduce(data, Op.SUM);
      world.allReduce(1.0, Op.SUM);
    }
    // The smallest object has 16 bytes; compiling a method may allocate its strings once.
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(calls);
  }
}
