package io.github.rankgauge.memory;

import io.github.rankgauge.memory.internal.Span;

/**
 * The elements of a buffer that a {@link Datatype} picks, for MPI to send or receive. Its size, its
 * slices and a status's count are in units of that datatype.
 */
public final class Selection extends Buffer {
  Selection(Span span) {
    super(span);
  }

  @Override
  public Selection slice(long from, long count) {
    return new Selection(span.slice(from, count));
  }

  @Override
  Object element(long index) {
    return span.type();
  }
}
