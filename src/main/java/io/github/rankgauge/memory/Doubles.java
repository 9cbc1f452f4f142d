package io.github.rankgauge.memory;

import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.Views;
import java.nio.DoubleBuffer;

/** A buffer of {@code double} values. */
public final class Doubles extends Buffer {
  Doubles(Span span) {
    super(span);
  }

  /** The element at an index. */
  public double get(long index) {
    return ((DoubleBuffer) span.chunkAt(index)).get(span.positionOf(index));
  }

  /** Sets the element at an index. */
  public void set(long index, double value) {
    ((DoubleBuffer) span.chunkAt(index)).put(span.positionOf(index), value);
  }

  /** A copy of the elements. */
  public double[] toArray() {
    double[] array = new double[length()];
    copyTo(of(array));
    return array;
  }

  /** A view of the elements, also of an array's; see {@link #asByteBuffer}. */
  public DoubleBuffer asDoubleBuffer() {
    return (DoubleBuffer) Views.elementsOf(span);
  }

  @Override
  public Doubles slice(long from, long count) {
    return new Doubles(span.slice(from, count));
  }

  @Override
  Object element(long index) {
    return get(index);
  }
}
