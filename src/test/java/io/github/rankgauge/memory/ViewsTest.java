package io.github.rankgauge.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import io.github.rankgauge.junit.MpiTest;
import io.github.rankgauge.mpi.Comm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ViewsTest {
  @Test
  void aViewSharesTheElementsInNativeOrder() {
    Doubles all = Memory.host().doubles(4);
    Doubles part = all.slice(1, 2);
    part.asByteBuffer().putDouble(8, 2.5);
    part.asDoubleBuffer().put(0, 1.5);
    assertThat(all.toArray()).containsExactly(0, 1.5, 2.5, 0);
    assertThat(part.address() - all.address()).isEqualTo(8);
    int[] array = new int[3];
    Buffer.of(array).slice(1, 2).asIntBuffer().put(1, 7);
    assertThat(array).containsExactly(0, 0, 7);
  }

  @Test
  void aViewOutlivesItsClosedAndCollectedBuffer() throws InterruptedException {
    Doubles large = Memory.host().doubles(1 << 23);
    ByteBuffer bytes = large.asByteBuffer();
    DoubleBuffer doubles = large.asDoubleBuffer();
    large.close();
    assertThatIllegalStateException().isThrownBy(large::asByteBuffer);
    assertThatIllegalStateException().isThrownBy(large::address);
    large = null;
    for (int i = 0; i < 3; i++) {
      System.gc();
      Thread.sleep(20);
    }
    bytes.putDouble(8 << 22, 3);
    assertThat(doubles.get(1 << 22)).isEqualTo(3);
  }

  @Test
  void whatHasNoViewSaysWhy() {
    assertThatIllegalStateException()
        .isThrownBy(Buffer.of(new double[1])::asByteBuffer)
        .withMessageContaining("toArray");
    assertThatIllegalStateException()
        .isThrownBy(Buffer.of(new double[1])::address)
        .withMessageContaining("heap");
    assertThatIllegalStateException()
        .isThrownBy(Memory.host().ints(3).as(Datatype.INT.vector(2, 1, 2))::asByteBuffer)
        .withMessageContaining("selection");
    assertThatNullPointerException()
        .isThrownBy(() -> Buffer.of(new int[][] {{1}, null}))
        .withMessageContaining("1");
  }

  @Test
  void raggedRowsActAsOneSequence() {
    Random random = new Random(3);
    for (int round = 0; round < 200; round++) {
      int[][] rows =
          Stream.generate(() -> random.ints(random.nextInt(5)).toArray())
              .limit(random.nextInt(6))
              .toArray(int[][]::new);
      int[] flat = Arrays.stream(rows).flatMapToInt(Arrays::stream).toArray();
      int from = random.nextInt(flat.length + 1);
      int count = random.nextInt(flat.length - from + 1);
      Ints slice = Buffer.of(rows).slice(from, count);
      assertThat(slice.toArray()).isEqualTo(Arrays.copyOfRange(flat, from, from + count));
      assertThat(IntStream.range(0, count).map(slice::get).toArray()).isEqualTo(slice.toArray());
      Memory.host().ints(count).copyTo(slice);
      Arrays.fill(flat, from, from + count, 0);
      assertThat(Arrays.stream(rows).flatMapToInt(Arrays::stream).toArray()).isEqualTo(flat);
    }
  }

  @MpiTest
  void matricesOfEveryTypeAreSent(Comm world) {
    boolean root = world.rank() == 0;
    double[][] doubles = {{root ? 1 : 0}, {0, root ? 2 : 0}};
    boolean[][] truths = {{root}, {false, root}};
    byte[][] bytes = {{}, {(byte) (root ? 3 : 0)}};
    char[][] chars = {{root ? 'a' : 'b'}};
    short[][] shorts = {{(short) (root ? 4 : 0)}};
    long[][] longs = {{root ? 5 : 0}};
    float[][] floats = {{root ? 6 : 0}};
    Stream.of(
            Buffer.of(doubles),
            Buffer.of(truths),
            Buffer.of(bytes),
            Buffer.of(chars),
            Buffer.of(shorts),
            Buffer.of(longs),
            Buffer.of(floats))
        .forEach(rows -> world.broadcast(rows, 0));
    assertThat(
            Arrays.deepToString(
                new Object[] {doubles, truths, bytes, chars, shorts, longs, floats}))
        .isEqualTo(
            "[[[1.0], [0.0, 2.0]], [[true], [false, true]], [[], [3]], [[a]], [[4]], [[5]], [[6.0]]]");
  }

  /** Without a collection this would need 16 GiB of addresses. */
  @MpiTest(ranks = 1, jvmOptions = "-XX:+DisableExplicitGC")
  void droppedBuffersAreFreedThoughSystemGcIsOff() throws IOException {
    long before = mappedBytes();
    for (int i = 0; i < 128; i++) {
      Memory.host().bytes(128 << 20).set(0, (byte) 1);
    }
    assertThat(mappedBytes() - before).isLessThan(6L << 30);
  }

  private static long mappedBytes() throws IOException {
    return 4096 * Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[0]);
  }
}
