package io.github.rankgauge.memory.internal;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Memory;
import java.util.Arrays;
import java.util.function.BiFunction;

/** Makes the public buffers over spans that other packages have made. */
public final class Buffers {
  private static final BufferFactory FACTORY = Memory.host();

  private Buffers() {}

  /** A {@code Memory} that allocates by calling {@code source} with a layout and a size. */
  public static Memory memoryOf(BiFunction<Layout, Long, Span> source) {
    return FACTORY.withSource(source);
  }

  /** The buffer of the span's own type. */
  public static Buffer over(Span span) {
    return FACTORY.over(span);
  }

  /** The elements of a class such as {@code Doubles}. */
  public static Primitive elementOf(Class<? extends Buffer> type) {
    return Arrays.stream(Primitive.values())
        .filter(primitive -> type.getSimpleName().equalsIgnoreCase(primitive + "s"))
        .findAny()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    type.getSimpleName() + " is not a buffer of primitives"));
  }
}
