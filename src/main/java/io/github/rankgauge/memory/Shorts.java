package io.github.rankgauge.memory;

import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.Views;
import java.nio.ShortBuffer;

/** A buffer of {@code short} values. */
public final class Shorts extends Buffer {
  Shorts(Span span) {
    super(span);
  }

  /** The element at an index. */
  public short get(long index) {
    return ((ShortBuffer) span.chunkAt(index)).get(span.positionOf(index));
  }

  /** Sets the element at an index. */
  public void set(long index, short value) {
    ((ShortBuffer) span.chunkAt(index)).put(span.positionOf(index), value);
  }

  /** A copy of the elements. */
  public short[] toArray() {
    short[] array = new short[length()];
    copyTo(of(array));
    return array;
  }

  /** A view of the elements, also of an array's; see {@link #asByteBuffer}. */
  public ShortBuffer asShortBuffer() {
    return (ShortBuffer) Views.elementsOf(span);
  }

  @Override
  public Shorts slice(long from, long count) {
    return new Shorts(span.slice(from, count));
  }

  @Override
  Object element(long index) {
    return get(index);
  }
}
