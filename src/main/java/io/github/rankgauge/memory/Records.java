package io.github.rankgauge.memory;

import io.github.rankgauge.memory.internal.Span;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A buffer of records, which MPI sends with a struct datatype derived from the record's class.
 *
 * @param <T> the record
 */
public final class Records<T extends Record> extends Buffer {
  private final Class<T> type;

  Records(Class<T> type, Span span) {
    super(span);
    this.type = type;
  }

  /** A copy of the record at an index. */
  public T get(long index) {
    return type.cast(span.layout().read((ByteBuffer) span.chunkAt(index), bytePosition(index)));
  }

  /** Copies a record to an index. If the record is refused, the element keeps its value. */
  public void set(long index, T value) {
    ByteBuffer chunk = (ByteBuffer) span.chunkAt(index);
    byte[] encoded = new byte[span.layout().bytes()];
    span.layout().write(ByteBuffer.wrap(encoded).order(chunk.order()), 0, value);
    chunk.put(bytePosition(index), encoded);
  }

  /** A copy of the records. */
  @SuppressWarnings("unchecked")
  public T[] toArray() {
    T[] array = (T[]) Array.newInstance(type, length());
    Arrays.setAll(array, this::get);
    return array;
  }

  @Override
  public Records<T> slice(long from, long count) {
    return new Records<>(type, span.slice(from, count));
  }

  @Override
  Object element(long index) {
    return get(index);
  }

  private int bytePosition(long index) {
    return span.positionOf(index) * span.layout().bytes();
  }
}
