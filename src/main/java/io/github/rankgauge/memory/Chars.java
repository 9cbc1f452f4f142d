package io.github.rankgauge.memory;

import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.Views;
import java.nio.CharBuffer;

/** A buffer of {@code char} values. */
public final class Chars extends Buffer {
  Chars(Span span) {
    super(span);
  }

  /** The element at an index. */
  public char get(long index) {
    return ((CharBuffer) span.chunkAt(index)).get(span.positionOf(index));
  }

  /** Sets the element at an index. */
  public void set(long index, char value) {
    ((CharBuffer) span.chunkAt(index)).put(span.positionOf(index), value);
  }

  /** A copy of the elements. */
  public char[] toArray() {
    char[] array = new char[length()];
    copyTo(of(array));
    return array;
  }

  /** A view of the elements, also of an array's; see {@link #asByteBuffer}. */
  public CharBuffer asCharBuffer() {
    return (CharBuffer) Views.elementsOf(span);
  }

  @Override
  public Chars slice(long from, long count) {
    return new Chars(span.slice(from, count));
  }

  @Override
  Object element(long index) {
    return get(index);
  }
}
