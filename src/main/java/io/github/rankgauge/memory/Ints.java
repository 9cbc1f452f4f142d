package io.github.rankgauge.memory;

import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.Views;
import java.nio.IntBuffer;

/** A buffer of {@code int} values. */
public final class Ints extends Buffer {
  Ints(Span span) {
    super(span);
  }

  /** The element at an index. */
  public int get(long index) {
    return ((IntBuffer) span.chunkAt(index)).get(span.positionOf(index));
  }

  /** Sets the element at an index. */
  public void set(long index, int value) {
    ((IntBuffer) span.chunkAt(index)).put(span.positionOf(index), value);
  }

  /** A copy of the elements. */
  public int[] toArray() {
    int[] array = new int[length()];
    copyTo(of(array));
    return array;
  }

  /** A view of the elements, also of an array's; see {@link #asByteBuffer}. */
  public IntBuffer asIntBuffer() {
    return (IntBuffer) Views.elementsOf(span);
  }

  @Override
  public Ints slice(long from, long count) {
    return new Ints(span.slice(from, count));
  }

  @Override
  Object element(long index) {
    return get(index);
  }
}
