package io.github.rankgauge.memory;

import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.Struct;

/**
 * Allocates buffers off the heap: zeroed, aligned to 64 bytes, and as large as the machine allows.
 * It needs no MPI.
 */
public final class Memory {
  private static final Memory HOST = new Memory();

  private Memory() {}

  /** The machine's main memory. */
  public static Memory host() {
    return HOST;
  }

  /** A buffer of {@code size} bytes. */
  public Bytes bytes(long size) {
    return new Bytes(Span.allocate(Primitive.BYTE, size));
  }

  /** A buffer of {@code size} shorts. */
  public Shorts shorts(long size) {
    return new Shorts(Span.allocate(Primitive.SHORT, size));
  }

  /** A buffer of {@code size} chars. */
  public Chars chars(long size) {
    return new Chars(Span.allocate(Primitive.CHAR, size));
  }

  /** A buffer of {@code size} ints. */
  public Ints ints(long size) {
    return new Ints(Span.allocate(Primitive.INT, size));
  }

  /** A buffer of {@code size} longs. */
  public Longs longs(long size) {
    return new Longs(Span.allocate(Primitive.LONG, size));
  }

  /** A buffer of {@code size} floats. */
  public Floats floats(long size) {
    return new Floats(Span.allocate(Primitive.FLOAT, size));
  }

  /** A buffer of {@code size} doubles. */
  public Doubles doubles(long size) {
    return new Doubles(Span.allocate(Primitive.DOUBLE, size));
  }

  /** A buffer of {@code size} booleans. */
  public Booleans booleans(long size) {
    return new Booleans(Span.allocate(Primitive.BOOLEAN, size));
  }

  /**
   * A buffer of {@code size} records, each laid out as the C struct with the same fields.
   *
   * @param type a record of primitives, such records, and arrays of either with a {@link Length}
   */
  public <T extends Record> Records<T> records(Class<T> type, long size) {
    return new Records<>(type, Span.allocate(Struct.of(type), size));
  }
}
