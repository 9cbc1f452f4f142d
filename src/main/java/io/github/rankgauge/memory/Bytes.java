package io.github.rankgauge.memory;

import io.github.rankgauge.memory.internal.Span;
import java.nio.ByteBuffer;

/** A buffer of {@code byte} values. */
public final class Bytes extends Buffer {
  Bytes(Span span) {
    super(span);
  }

  /** The element at an index. */
  public byte get(long index) {
    return ((ByteBuffer) span.chunkAt(index)).get(span.positionOf(index));
  }

  /** Sets the element at an index. */
  public void set(long index, byte value) {
    ((ByteBuffer) span.chunkAt(index)).put(span.positionOf(index), value);
  }

  /** A copy of the elements. */
  public byte[] toArray() {
    byte[] array = new byte[length()];
    copyTo(of(array));
    return array;
  }

  @Override
  public Bytes slice(long from, long count) {
    return new Bytes(span.slice(from, count));
  }

  @Override
  Object element(long index) {
    return get(index);
  }
}
