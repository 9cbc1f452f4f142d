package io.github.rankgauge.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.testing.Scenarios;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** More elements than MPI's int can count. It needs 5 GiB of memory. */
@Tag("full")
class LargeMessageTest {
  private static final long COUNT = (1L << 31) + 5;

  @TestFactory
  Stream<DynamicTest> onTwoRanks(@TempDir Path folder) throws Exception {
    return Scenarios.run(getClass(), 2, folder);
  }

  public static void sendAndBroadcast(Comm world) {
    try (Bytes data = marked(world)) {
      if (world.rank() == 0) {
        world.send(data, 1, 0);
      } else {
        assertThat(world.receive(data, 0, 0).count()).isEqualTo(COUNT);
        assertThat(data.get(COUNT - 1)).isEqualTo((byte) 1);
        data.set(COUNT - 1, (byte) 9);
      }
      world.broadcast(data, 1);
      assertThat(data.get(COUNT - 1)).isEqualTo((byte) 9);
    }
  }

  public static void allReduce(Comm world) {
    try (Bytes data = marked(world)) {
      world.allReduce(data, Op.SUM);
      assertThat(data.get(COUNT - 1)).isEqualTo((byte) 3);
    }
  }

  public static void anOperatorOnWholeBuffers(Comm world) {
    Op mirror =
        Op.of(
            Bytes.class,
            (left, right) -> right.set(0, (byte) (left.get(COUNT - 1) + right.get(COUNT - 1))));
    try (Bytes data = marked(world);
        Bytes result = Memory.host().bytes(COUNT)) {
      world.reduce(data, result, mirror.commutative(), 0);
      assertThat(result.get(0)).isEqualTo((byte) (world.rank() == 0 ? 3 : 0));
    }
  }

  public static void allGatherV(Comm world) {
    try (Bytes all = Memory.host().bytes(COUNT)) {
      Blocks farApart = Blocks.of(new long[] {1, 1}, new long[] {COUNT - 1, 0});
      world.allGatherV(Buffer.of(new byte[] {(byte) (world.rank() + 1)}), all, farApart);
      assertThat(new byte[] {all.get(0), all.get(COUNT - 1)}).containsExactly(2, 1);
      Blocks halves = Blocks.of(COUNT / 2, COUNT - COUNT / 2);
      try (Bytes own = Memory.host().bytes(halves.count(world.rank()))) {
        own.set(own.size() - 1, (byte) (world.rank() + 5));
        world.allGatherV(own, all, halves);
      }
      assertThat(new byte[] {all.get(COUNT / 2 - 1), all.get(COUNT - 1)}).containsExactly(5, 6);
    }
  }

  private static Bytes marked(Comm world) {
    Bytes data = Memory.host().bytes(COUNT);
    data.set(COUNT - 1, (byte) (world.rank() + 1));
    return data;
  }
}
