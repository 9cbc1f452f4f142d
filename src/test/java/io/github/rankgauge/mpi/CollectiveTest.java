package io.github.rankgauge.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.testing.Scenarios;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class CollectiveTest {
  @TestFactory
  Stream<DynamicTest> onThreeRanks(@TempDir Path folder) throws Exception {
    return Scenarios.run(getClass(), 3, folder);
  }

  public static void broadcastReachesEveryRank(Comm world) {
    long[] values = {world.rank(), 10L * world.rank()};
    world.broadcast(Buffer.of(values), 2);
    assertThat(values).containsExactly(2, 20);
  }

  public static void everyOperatorReduces(Comm world) {
    int value = new int[] {6, 3, 10}[world.rank()];
    assertThat(world.allReduce(value, Op.SUM)).isEqualTo(19);
    assertThat(world.allReduce(value, Op.PRODUCT)).isEqualTo(180);
    assertThat(world.allReduce(-value, Op.MIN)).isEqualTo(-10);
    assertThat(world.allReduce((long) value << 40, Op.MAX)).isEqualTo(10L << 40);
    assertThat(world.allReduce(value / 4.0, Op.SUM)).isEqualTo(4.75);
    assertThat(world.allReduce(value, Op.BITWISE_AND)).isEqualTo(2);
    assertThat(world.allReduce(value, Op.BITWISE_OR)).isEqualTo(15);
    assertThat(world.allReduce(value - 1, Op.BITWISE_XOR)).isEqualTo(14);
    assertThat(reduced(world, Op.LOGICAL_AND)).containsExactly(false, false, false, true);
    assertThat(reduced(world, Op.LOGICAL_OR)).containsExactly(false, true, true, true);
    assertThat(reduced(world, Op.LOGICAL_XOR)).containsExactly(false, true, false, true);
  }

  public static void smallIntegersWrapAsInJava(Comm world) {
    byte[] bytes = new byte[200];
    short[] shorts = new short[200];
    Arrays.fill(bytes, (byte) 100);
    Arrays.fill(shorts, (short) 20_000);
    world.allReduce(Buffer.of(bytes), Op.SUM);
    world.allReduce(Buffer.of(shorts), Op.SUM);
    assertThat(bytes).containsOnly((byte) 300);
    assertThat(shorts).containsOnly((short) 60_000);
  }

  public static void charsHaveNoSign(Comm world) {
    char[] least = {(char) (1 + 30_000 * world.rank())};
    char[] greatest = least.clone();
    world.allReduce(Buffer.of(least), Op.MIN);
    world.allReduce(Buffer.of(greatest), Op.MAX);
    assertThat(new int[] {least[0], greatest[0]}).containsExactly(1, 60_001);
  }

  public static void sendAndReceiveMayOverlap(Comm world) {
    Ints data = Memory.host().ints(3);
    Buffer.of(new int[] {1, 2, 0}).copyTo(data);
    world.allReduce(data.slice(0, 2), data.slice(1, 2), Op.SUM);
    assertThat(data).hasToString("int[3] {1, 3, 6}");
    world.allReduce(data, data, Op.SUM);
    assertThat(data).hasToString("int[3] {3, 9, 18}");
  }

  public static void aLongerReceiveBufferKeepsItsTail(Comm world) {
    int[] sums = {0, 7};
    world.allReduce(Buffer.of(new int[] {1}), Buffer.of(sums), Op.SUM);
    world.allReduce(Buffer.of(new int[0]), Op.SUM);
    assertThat(sums).containsExactly(3, 7);
  }

  public static void blocksMayBeEmptyApartAndInAnyOrder(Comm world) {
    int[][] own = {{1, 2}, {}, {3}};
    int[] all = {9, 9, 9, 9, 9, 9};
    world.allGatherV(
        Buffer.of(own[world.rank()]),
        Buffer.of(all),
        Blocks.of(new int[] {2, 0, 1}, new int[] {3, 0, 1}));
    assertThat(all).containsExactly(9, 3, 9, 1, 2, 9);
  }

  public static void aRankMayGatherFromItsOwnBlock(Comm world) {
    Ints all = Memory.host().ints(3);
    all.set(world.rank(), world.rank() + 1);
    world.allGatherV(all.slice(world.rank(), 1), all, Blocks.of(1, 1, 1));
    assertThat(all).hasToString("int[3] {1, 2, 3}");
  }

  public static void splitOrdersByKey(Comm world) {
    try (Comm part = world.split(world.rank() % 2, -world.rank())) {
      assertThat(part.size()).isEqualTo(new int[] {2, 1, 2}[world.rank()]);
      assertThat(part.rank()).isEqualTo(new int[] {1, 0, 0}[world.rank()]);
      assertThat(part.allReduce(world.rank(), Op.SUM)).isEqualTo(new int[] {2, 1, 2}[world.rank()]);
    }
  }

  public static void oneMachineIsOneNode(Comm world) {
    try (Comm node = world.splitByNode()) {
      assertThat(node).hasToString("Comm[rank " + world.rank() + " of 3]");
    }
  }

  public static void aDuplicateHasItsOwnMessages(Comm world) {
    int[] value = new int[1];
    try (Comm copy = world.duplicate()) {
      Request first = world.startSend(Buffer.of(new int[] {1}), world.rank(), 0);
      Request second = copy.startSend(Buffer.of(new int[] {2}), world.rank(), 0);
      copy.receive(Buffer.of(value), world.rank(), 0);
      assertThat(value).containsExactly(2);
      world.receive(Buffer.of(value), world.rank(), 0);
      first.await();
      second.await();
    }
  }

  /** Element i is true on i ranks. */
  private static boolean[] reduced(Comm world, Op op) {
    boolean[] truths = {false, world.rank() < 1, world.rank() < 2, true};
    world.allReduce(Buffer.of(truths), op);
    return truths;
  }
}
