package io.github.rankgauge.memory;

import io.github.rankgauge.memory.internal.Arithmetic;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.Views;
import java.nio.FloatBuffer;

/** A buffer of {@code float} values. */
public final class Floats extends Buffer {
  Floats(Span span) {
    super(span);
  }

  /** The element at an index. */
  public float get(long index) {
    return ((FloatBuffer) span.chunkAt(index)).get(span.positionOf(index));
  }

  /** Sets the element at an index. */
  public void set(long index, float value) {
    ((FloatBuffer) span.chunkAt(index)).put(span.positionOf(index), value);
  }

  /**
   * Adds {@code factor} times each element of a buffer of the same size. It gives what a loop of
   * {@code set} would, to the bit, and off the heap uses vector instructions.
   */
  public void addScaled(float factor, Floats terms) {
    if (!Arithmetic.addScaled(span, factor, Span.of(terms))) {
      for (long i = 0; i < span.size(); i++) {
        set(i, get(i) + factor * terms.get(i));
      }
    }
  }

  /** Multiplies each element by a factor, likewise. */
  public void scale(float factor) {
    if (!Arithmetic.scale(span, factor)) {
      for (long i = 0; i < span.size(); i++) {
        set(i, get(i) * factor);
      }
    }
  }

  /** A copy of the elements. */
  public float[] toArray() {
    float[] array = new float[length()];
    copyTo(of(array));
    return array;
  }

  /** A view of the elements, also of an array's; see {@link #asByteBuffer}. */
  public FloatBuffer asFloatBuffer() {
    return (FloatBuffer) Views.elementsOf(span);
  }

  @Override
  public Floats slice(long from, long count) {
    return new Floats(span.slice(from, count));
  }

  @Override
  Object element(long index) {
    return get(index);
  }
}
