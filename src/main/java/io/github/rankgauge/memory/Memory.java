package io.github.rankgauge.memory;

import io.github.rankgauge.memory.internal.BufferFactory;
import io.github.rankgauge.memory.internal.Layout;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.Struct;
import java.util.function.BiFunction;

/**
 * Allocates buffers off the heap: zeroed, aligned to 64 bytes, and as large as the machine allows.
 * It needs no MPI. A GPU's {@code Device} has memories of its own.
 */
@SuppressWarnings("exports")
public final class Memory extends BufferFactory {

  private static final Memory HOST = new Memory(Span::allocate);

  private final BiFunction<Layout, Long, Span> source;

  private Memory(BiFunction<Layout, Long, Span> source) {
    this.source = source;
  }

  /** The machine's main memory. */
  public static Memory host() {
    return HOST;
  }

  /** A buffer of {@code size} bytes. */
  public Bytes bytes(long size) {
    return new Bytes(source.apply(Primitive.BYTE, size));
  }

  /** A buffer of {@code size} shorts. */
  public Shorts shorts(long size) {
    return new Shorts(source.apply(Primitive.SHORT, size));
  }

  /** A buffer of {@code size} chars. */
  public Chars chars(long size) {
    return new Chars(source.apply(Primitive.CHAR, size));
  }

  /** A buffer of {@code size} ints. */
  public Ints ints(long size) {
    return new Ints(source.apply(Primitive.INT, size));
  }

  /** A buffer of {@code size} longs. */
  public Longs longs(long size) {
    return new Longs(source.apply(Primitive.LONG, size));
  }

  /** A buffer of {@code size} floats. */
  public Floats floats(long size) {
    return new Floats(source.apply(Primitive.FLOAT, size));
  }

  /** A buffer of {@code size} doubles. */
  public Doubles doubles(long size) {
    return new Doubles(source.apply(Primitive.DOUBLE, size));
  }

  /** A buffer of {@code size} booleans. */
  public Booleans booleans(long size) {
    return new Booleans(source.apply(Primitive.BOOLEAN, size));
  }

  /**
   * A buffer of {@code size} records, each laid out as the C struct with the same fields.
   *
   * @param type a record of primitives, such records, and arrays of either with a {@link Length}
   */
  public <T extends Record> Records<T> records(Class<T> type, long size) {
    return new Records<>(type, source.apply(Struct.of(type), size));
  }

  /**
   * @hidden
   */
  @Override
  protected Buffer over(Span span) {
    return Buffer.over(span);
  }

  /**
   * @hidden
   */
  @Override
  protected Memory withSource(BiFunction<Layout, Long, Span> other) {
    return new Memory(other);
  }
}
