package io.github.rankgauge.memory;

import io.github.rankgauge.memory.internal.Span;

/** A buffer of {@code boolean} values. */
public final class Booleans extends Buffer {
  Booleans(Span span) {
    super(span);
  }

  /** The element at an index. */
  public boolean get(long index) {
    return span.getBoolean(index);
  }

  /** Sets the element at an index. */
  public void set(long index, boolean value) {
    span.setBoolean(index, value);
  }

  /** A copy of the elements. */
  public boolean[] toArray() {
    boolean[] array = new boolean[length()];
    copyTo(of(array));
    return array;
  }

  @Override
  public Booleans slice(long from, long count) {
    return new Booleans(span.slice(from, count));
  }

  @Override
  Object element(long index) {
    return get(index);
  }
}
