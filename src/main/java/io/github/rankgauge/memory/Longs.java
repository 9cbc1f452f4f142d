package io.github.rankgauge.memory;

import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.Views;
import java.nio.LongBuffer;

/** A buffer of {@code long} values. */
public final class Longs extends Buffer {
  Longs(Span span) {
    super(span);
  }

  /** The element at an index. */
  public long get(long index) {
    return ((LongBuffer) span.chunkAt(index)).get(span.positionOf(index));
  }

  /** Sets the element at an index. */
  public void set(long index, long value) {
    ((LongBuffer) span.chunkAt(index)).put(span.positionOf(index), value);
  }

  /** A copy of the elements. */
  public long[] toArray() {
    long[] array = new long[length()];
    copyTo(of(array));
    return array;
  }

  /** A view of the elements, also of an array's; see {@link #asByteBuffer}. */
  public LongBuffer asLongBuffer() {
    return (LongBuffer) Views.elementsOf(span);
  }

  @Override
  public Longs slice(long from, long count) {
    return new Longs(span.slice(from, count));
  }

  @Override
  Object element(long index) {
    return get(index);
  }
}
