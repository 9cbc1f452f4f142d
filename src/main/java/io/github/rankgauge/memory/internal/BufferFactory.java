package io.github.rankgauge.memory.internal;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Memory;
import java.util.function.BiFunction;

/** The superclass of {@code Memory}, through which {@link Buffers} reaches hidden constructors. */
public abstract class BufferFactory {
  /** Only {@code Memory} extends this class. */
  protected BufferFactory() {}

  /** The buffer of the span's own type. */
  protected abstract Buffer over(Span span);

  /** A memory that gets its spans from a source, by layout and size. */
  protected abstract Memory withSource(BiFunction<Layout, Long, Span> source);
}
