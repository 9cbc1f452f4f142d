package io.github.rankgauge.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Ints;
import io.github.rankgauge.memory.internal.Primitive;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShapeTest {
  /** A shape, and the index of each of its ints, worked out one by one. */
  private record Sample(Shape shape, List<Long> indices, long lower, long upper) {
    static Sample of(Random random, int depth) {
      if (depth == 0) {
        return new Sample(Shape.of(Primitive.INT), List.of(0L), 0, 1);
      }
      Sample inner = of(random, depth - 1);
      int[] lengths = random.ints(1 + random.nextInt(3), 1, 3).toArray();
      int[] starts = random.ints(lengths.length, -6, 7).toArray();
      List<Long> origins = new ArrayList<>();
      for (int block = 0; block < lengths.length; block++) {
        for (int i = 0; i < lengths[block]; i++) {
          origins.add(starts[block] + i * (inner.upper - inner.lower));
        }
      }
      return new Sample(
          Shape.ofBlocks(lengths.length, i -> lengths[i], i -> 4L * starts[i], i -> inner.shape),
          origins.stream()
              .flatMap(origin -> inner.indices.stream().map(index -> origin + index))
              .toList(),
          Collections.min(origins) + inner.lower,
          Collections.max(origins) + inner.upper);
    }
  }

  @Test
  void packingPicksWhatTheDefinitionSays() {
    Random random = new Random(11);
    int[] numbers = IntStream.range(0, 4000).toArray();
    ByteBuffer direct = ByteBuffer.allocateDirect(16_000).order(ByteOrder.nativeOrder());
    direct.asIntBuffer().put(numbers);
    for (int round = 0; round < 300; round++) {
      Sample sample = Sample.of(random, random.nextInt(4));
      long extent = sample.upper - sample.lower;
      assertThat(List.of(sample.shape.lower(), sample.shape.extent()))
          .containsExactly(4 * sample.lower, 4 * extent);
      int[] expected =
          Stream.of(0, 1)
              .flatMap(
                  repeat -> sample.indices.stream().map(index -> 2000 + repeat * extent + index))
              .mapToInt(Long::intValue)
              .toArray();
      long[] wide = new long[2000];
      direct.asLongBuffer().get(wide);
      for (Object memory : List.of(numbers, direct, direct.asIntBuffer().position(7), wide)) {
        Data data = new Data(memory, 8000, 2, sample.shape);
        assertThat(((Ints) Operand.of(data).buffer()).toArray()).isEqualTo(expected);
      }
      int[] back = new int[4000];
      Operand filled = Operand.of(new Data(back, 8000, 2, sample.shape));
      Buffer.of(expected).copyTo(filled.buffer());
      filled.deliver();
      assertThat(IntStream.of(back).filter(value -> value != 0).toArray())
          .isEqualTo(IntStream.of(expected).distinct().sorted().toArray());
      assertThatThrownBy(
              () -> Operand.of(new Data(numbers, 4 * (4001 - sample.upper), 1, sample.shape)))
          .isInstanceOf(UnsafeCallException.class);
      assertThatThrownBy(
              () -> Operand.of(new Data(numbers, -4 * (sample.lower + 1), 1, sample.shape)))
          .isInstanceOf(UnsafeCallException.class);
    }
  }

  @Test
  void aStructIsPaddedAndCountsItsElements() {
    Shape pair =
        Shape.ofBlocks(
            2, i -> 1, i -> 8L * i, i -> Shape.of(i == 0 ? Primitive.DOUBLE : Primitive.INT));
    assertThat(
            List.of(
                pair.size(),
                pair.extent(),
                pair.elementsIn(20),
                pair.elementsIn(21),
                pair.bytesOfElements(3)))
        .containsExactly(12L, 16L, 3L, -1L, 20L);
  }
}
