package io.github.rankgauge.mpi;

import static io.github.rankgauge.mpi.EveryCollectiveTest.buffer;
import static io.github.rankgauge.mpi.EveryCollectiveTest.none;
import static io.github.rankgauge.mpi.EveryCollectiveTest.refused;
import static io.github.rankgauge.mpi.EveryCollectiveTest.valuesOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Datatype;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.Records;
import io.github.rankgauge.testing.Scenarios;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class DatatypeTest {
  @TestFactory
  Stream<DynamicTest> onTwoRanks(@TempDir Path folder) {
    return Scenarios.run(getClass(), 2, folder);
  }

  record Pair(byte kind, double mass) {}

  private static final int[] NUMBERS = IntStream.range(0, 24).toArray();

  public static void patternsPickTheirElements(Comm world) {
    picks(world, Datatype.INT.contiguous(2), 2, 0, 1, 2, 3);
    picks(world, Datatype.INT.vector(3, 2, 6), 1, 0, 1, 6, 7, 12, 13);
    picks(world, Datatype.INT.vector(2, 1, 6).resized(1), 3, 0, 6, 1, 7, 2, 8);
    picks(
        world,
        Datatype.INT.indexed(new int[] {1, 0, 2}, new int[] {9, 30, 3}),
        2,
        9,
        3,
        4,
        19,
        13,
        14);
    picks(
        world,
        Datatype.INT.subarray(new int[] {2, 3, 4}, new int[] {2, 1, 2}, new int[] {0, 2, 1}),
        1,
        9,
        10,
        21,
        22);
    picks(world, Datatype.INT.contiguous(2).vector(2, 1, 3), 1, 0, 1, 6, 7);
    picks(
        world,
        Datatype.struct(
            new int[] {1, 1}, new long[] {8, 16}, Datatype.INT, Datatype.INT.vector(2, 1, 2)),
        1,
        2,
        4,
        6);
    picks(world, Datatype.INT.contiguous(0), 5);
  }

  public static void twoColumnsOfOneArrayArriveAtOnce(Comm world) {
    int other = 1 - world.rank();
    int[] grid = new int[9];
    Datatype column = Datatype.INT.vector(3, 1, 3);
    Request left = world.startReceive(Buffer.of(grid).as(column), other, 0);
    Request right = world.startReceive(Buffer.of(grid).slice(2, 7).as(column), other, 1);
    grid[4] = 9;
    world.send(Buffer.of(new int[] {1, 2, 3}), other, 0);
    world.send(Buffer.of(new int[] {4, 5, 6}), other, 1);
    Request.awaitAll(left, right);
    assertThat(grid).containsExactly(1, 0, 4, 2, 9, 5, 3, 0, 6);
  }

  public static void aGatherMayTranspose(Comm world) {
    int[] matrix = new int[6];
    Datatype column = Datatype.INT.vector(3, 1, 2).resized(1);
    world.allGather(Buffer.of(NUMBERS).slice(3 * world.rank(), 3), Buffer.of(matrix).as(column, 2));
    assertThat(matrix).containsExactly(0, 3, 1, 4, 2, 5);
  }

  public static void aStructOverBytesMatchesARecord(Comm world) {
    ByteBuffer packed =
        ByteBuffer.allocate(9).order(ByteOrder.nativeOrder()).put((byte) 7).putDouble(2.5).flip();
    Datatype struct =
        Datatype.struct(new int[] {1, 1}, new long[] {0, 1}, Datatype.BYTE, Datatype.DOUBLE);
    Records<Pair> pairs = Memory.host().records(Pair.class, 2);
    Request send = world.startSend(Buffer.of(packed).as(struct), 1 - world.rank(), 0);
    world.receive(
        pairs.as(Datatype.of(Pair.class).indexed(new int[] {1}, new int[] {1})),
        1 - world.rank(),
        0);
    send.await();
    assertThat(pairs.get(1)).isEqualTo(new Pair((byte) 7, 2.5));
  }

  public static void nioBuffersOfEveryKindAndOrderWork(Comm world) {
    List<DoubleBuffer> kinds =
        List.of(
            DoubleBuffer.allocate(3),
            ByteBuffer.allocate(24).asDoubleBuffer(),
            ByteBuffer.allocateDirect(24).order(ByteOrder.BIG_ENDIAN).asDoubleBuffer(),
            ByteBuffer.allocateDirect(24).order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer());
    for (DoubleBuffer nio : kinds) {
      nio.put(1).put(2).put(4).position(1).limit(2);
      world.allReduce(Buffer.of(nio), Op.SUM);
      double[] sum = new double[1];
      world.allReduce(Buffer.of(nio.asReadOnlyBuffer()), Buffer.of(sum), Op.SUM);
      refused(() -> world.receive(Buffer.of(nio.asReadOnlyBuffer()), 0, 0), "read-only");
      assertThat(nio.position()).isEqualTo(1);
      assertThat(new double[] {nio.clear().get(), nio.get(), nio.get(), sum[0]})
          .containsExactly(1, 4, 4, 8);
    }
  }

  @Test
  void patternsThatDoNotFitAreRefused() {
    Ints data = Buffer.of(NUMBERS);
    refused(() -> data.as(Datatype.INT.vector(5, 1, 6)), "do not fit");
    refused(() -> data.as(Datatype.INT, 25), "do not fit");
    refused(() -> data.as(Datatype.INT, Long.MAX_VALUE), "do not fit");
    refused(() -> data.as(Datatype.INT.resized(0), Long.MAX_VALUE), "do not fit");
    refused(() -> data.as(Datatype.FLOAT.contiguous(1)), "does not fit");
    refused(() -> Datatype.INT.vector(1, 1, -1), "cannot be -1");
    refused(() -> Datatype.INT.vector(Integer.MAX_VALUE, 1, 1L << 40), "too large");
    refused(
        () -> Datatype.INT.subarray(new int[] {4}, new int[] {2}, new int[] {3}),
        "does not lie in");
    refused(
        () -> Stream.iterate(Datatype.INT, type -> type.contiguous(1)).limit(100).toList(),
        "64 deep");
  }

  /** As the sender's pattern and as the receiver's, on and off the heap. */
  private static void picks(Comm world, Datatype type, int count, int... expected) {
    int other = 1 - world.rank();
    for (boolean onHeap : new boolean[] {true, false}) {
      Ints packed = buffer(none(expected.length), onHeap);
      world.sendReceive(buffer(NUMBERS, onHeap).as(type, count), other, packed, other, 0);
      assertThat(valuesOf(packed)).isEqualTo(expected);
      Ints spread = buffer(none(NUMBERS.length), onHeap);
      world.sendReceive(packed, other, spread.as(type, count), other, 0);
      assertThat(valuesOf(spread))
          .isEqualTo(
              Arrays.stream(NUMBERS)
                  .map(i -> Arrays.stream(expected).anyMatch(picked -> picked == i) ? i : -1)
                  .toArray());
    }
  }
}
