package io.github.rankgauge.memory.internal;

import io.github.rankgauge.internal.Internals;
import io.github.rankgauge.memory.Buffer;
import java.util.Arrays;
import java.util.function.Function;

/** Makes the public buffers over spans that the binding has made. */
public final class Buffers {
  @SuppressWarnings("unchecked")
  private static final Function<Span, Buffer> OVER =
      (Function<Span, Buffer>) Internals.constant(Buffer.class, "OVER", Function.class);

  private Buffers() {}

  /** The buffer of the span's own type. */
  public static Buffer over(Span span) {
    return OVER.apply(span);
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
