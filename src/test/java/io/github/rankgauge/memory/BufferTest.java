package io.github.rankgauge.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rankgauge.memory.internal.Span;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class BufferTest {
  private static final Memory HOST = Memory.host();
  private static final long MIB = 1 << 20;

  @Test
  void everyTypeIsZeroedAndKeepsItsValues() {
    Bytes bytes = HOST.bytes(2);
    Shorts shorts = HOST.shorts(2);
    Chars chars = HOST.chars(1);
    Ints ints = HOST.ints(2);
    Longs longs = HOST.longs(2);
    Floats floats = HOST.floats(2);
    Doubles doubles = HOST.doubles(9);
    Booleans booleans = HOST.booleans(2);
    bytes.set(1, (byte) -1);
    shorts.set(1, (short) -2);
    chars.set(0, 'x');
    ints.set(1, -3);
    longs.set(1, Long.MIN_VALUE);
    floats.set(1, 0.5f);
    doubles.set(1, 0.25);
    booleans.set(1, true);
    assertThat(bytes).hasToString("byte[2] {0, -1}");
    assertThat(shorts).hasToString("short[2] {0, -2}");
    assertThat(chars).hasToString("char[1] {x}");
    assertThat(ints).hasToString("int[2] {0, -3}");
    assertThat(longs).hasToString("long[2] {0, -9223372036854775808}");
    assertThat(floats).hasToString("float[2] {0.0, 0.5}");
    assertThat(doubles).hasToString("double[9] {0.0, 0.25, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, ...}");
    assertThat(booleans).hasToString("boolean[2] {false, true}");
    assertThat(Span.of(doubles).address() % 64).isZero();
  }

  @Test
  void aViewSharesItsArray() {
    double[] numbers = {1, 2, 3};
    boolean[] truths = new boolean[3];
    Buffer.of(numbers).slice(1, 2).set(1, 7);
    Buffer.of(truths).slice(1, 2).set(0, true);
    assertThat(numbers).containsExactly(1, 2, 7);
    assertThat(truths).containsExactly(false, true, false);
  }

  @Test
  void indicesStayWithinTheSlice() {
    Ints slice = HOST.ints(10).slice(2, 3);
    for (long index : new long[] {-1, 3, 1L << 32, Long.MIN_VALUE}) {
      assertThatIndexOutOfBoundsException()
          .isThrownBy(() -> slice.get(index))
          .withMessageContaining("length 3");
      assertThatIndexOutOfBoundsException().isThrownBy(() -> slice.set(index, 1));
    }
    assertThatIndexOutOfBoundsException().isThrownBy(() -> slice.slice(2, 2));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> slice.slice(1, Long.MAX_VALUE));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> HOST.ints(0).get(0));
  }

  @Test
  void aClosedBufferAndItsSlicesThrow() {
    Doubles whole = HOST.doubles(4);
    Doubles first = whole.slice(0, 2);
    Doubles second = whole.slice(2, 2);
    first.close();
    assertThatIllegalStateException().isThrownBy(() -> first.get(0));
    assertThat(second.get(0)).isZero();
    whole.close();
    whole.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> second.set(0, 1))
        .withMessageContaining("closed");
    assertThatIllegalStateException().isThrownBy(whole::size);
    assertThatIllegalStateException().isThrownBy(() -> whole.slice(0, 0));
    assertThat(whole).hasToString("double[4] (closed)");
  }

  @Test
  void impossibleSizesAreRefused() {
    assertThatIllegalArgumentException().isThrownBy(() -> HOST.longs(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> HOST.longs(Long.MAX_VALUE));
    assertThatThrownBy(() -> HOST.bytes(1L << 55))
        .isInstanceOf(OutOfMemoryError.class)
        .hasMessageContaining("32 PiB");
  }

  @Test
  void aBufferMayExceedTwoGibibytes() {
    long boundary = 1L << 31;
    try (Bytes large = HOST.bytes(boundary + 2)) {
      Buffer.of(new byte[] {1, 2, 3, 4}).copyTo(large.slice(boundary - 2, 4));
      assertThat(large.get(boundary - 1)).isEqualTo((byte) 2);
      assertThat(large.get(boundary + 1)).isEqualTo((byte) 4);
      assertThat(large.slice(boundary - 1, 3)).hasToString("byte[3] {2, 3, 4}");
      assertThat(large.slice(boundary + 2, 0).size()).isZero();
    }
  }

  @Test
  void closingGivesThePagesBackAtOnce() throws Exception {
    Bytes buffer = touched(200 * MIB);
    long before = residentBytes();
    buffer.close();
    assertThat(before - residentBytes()).isGreaterThan(150 * MIB);
  }

  @Test
  void droppedBuffersDoNotPileUp() throws Exception {
    long before = residentBytes();
    long most = 0;
    for (int i = 0; i < 30; i++) {
      touched(64 * MIB);
      most = Math.max(most, residentBytes());
    }
    assertThat(most - before).isLessThan(1200 * MIB);
  }

  @Property
  void copyingActsLikeArraycopy(
      @ForAll @IntRange(max = 10) int from,
      @ForAll @IntRange(max = 10) int to,
      @ForAll @IntRange(max = 10) int count,
      @ForAll boolean onHeap) {
    int[] expected = IntStream.range(0, 20).toArray();
    Ints buffer = onHeap ? Buffer.of(new int[20]) : HOST.ints(20);
    Buffer.of(expected).copyTo(buffer);
    buffer.slice(from, count).copyTo(buffer.slice(to, count));
    System.arraycopy(expected, from, expected, to, count);
    assertThat(IntStream.range(0, 20).map(buffer::get).toArray()).isEqualTo(expected);
  }

  @Test
  void copyingNeedsTheSameTypeAndRoom() {
    assertThatIllegalArgumentException().isThrownBy(() -> HOST.ints(1).copyTo(HOST.floats(1)));
    assertThatIllegalArgumentException().isThrownBy(() -> HOST.ints(2).copyTo(HOST.ints(1)));
  }

  private static Bytes touched(long size) {
    Bytes buffer = HOST.bytes(size);
    for (long i = 0; i < size; i += 4096) {
      buffer.set(i, (byte) 1);
    }
    return buffer;
  }

  private static long residentBytes() throws Exception {
    String line =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(text -> text.startsWith("VmRSS"))
            .findAny()
            .orElseThrow();
    return 1024 * Long.parseLong(line.replaceAll("\\D", ""));
  }
}
