package io.github.rankgauge.memory;

import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.SpanHolder;
import io.github.rankgauge.memory.internal.StagingPool;
import io.github.rankgauge.memory.internal.Struct;
import io.github.rankgauge.memory.internal.Views;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.StringJoiner;

/**
 * Elements of one type that MPI can send and receive. A buffer from {@link Memory} lies off the
 * heap, where MPI uses it directly; one that views an array is copied for each call. One in a GPU's
 * memory has no {@code get} and {@code set}: {@link #copyTo} moves its elements.
 *
 * <p>An index out of range throws {@link IndexOutOfBoundsException}, and any use of a closed buffer
 * {@link IllegalStateException}.
 */
@SuppressWarnings("exports")
public abstract sealed class Buffer extends SpanHolder implements AutoCloseable
    permits Bytes, Shorts, Chars, Ints, Longs, Floats, Doubles, Booleans, Records, Selection {
  private static final int SHOWN = 8;

  Buffer(Span span) {
    super(span);
  }

  /** Views a heap array: changes to either show in the other. */
  public static Bytes of(byte[] array) {
    return new Bytes(Span.ofArray(Primitive.BYTE, array));
  }

  /** Views a heap array: changes to either show in the other. */
  public static Shorts of(short[] array) {
    return new Shorts(Span.ofArray(Primitive.SHORT, array));
  }

  /** Views a heap array: changes to either show in the other. */
  public static Chars of(char[] array) {
    return new Chars(Span.ofArray(Primitive.CHAR, array));
  }

  /** Views a heap array: changes to either show in the other. */
  public static Ints of(int[] array) {
    return new Ints(Span.ofArray(Primitive.INT, array));
  }

  /** Views a heap array: changes to either show in the other. */
  public static Longs of(long[] array) {
    return new Longs(Span.ofArray(Primitive.LONG, array));
  }

  /** Views a heap array: changes to either show in the other. */
  public static Floats of(float[] array) {
    return new Floats(Span.ofArray(Primitive.FLOAT, array));
  }

  /** Views a heap array: changes to either show in the other. */
  public static Doubles of(double[] array) {
    return new Doubles(Span.ofArray(Primitive.DOUBLE, array));
  }

  /** Views a heap array: changes to either show in the other. */
  public static Booleans of(boolean[] array) {
    return new Booleans(Span.ofArray(Primitive.BOOLEAN, array));
  }

  /** Views a matrix's rows as one sequence. They may differ in length, and must not be replaced. */
  public static Bytes of(byte[][] rows) {
    return new Bytes(Span.ofRows(Primitive.BYTE, rows));
  }

  /** Views a matrix's rows as one sequence. They may differ in length, and must not be replaced. */
  public static Shorts of(short[][] rows) {
    return new Shorts(Span.ofRows(Primitive.SHORT, rows));
  }

  /** Views a matrix's rows as one sequence. They may differ in length, and must not be replaced. */
  public static Chars of(char[][] rows) {
    return new Chars(Span.ofRows(Primitive.CHAR, rows));
  }

  /** Views a matrix's rows as one sequence. They may differ in length, and must not be replaced. */
  public static Ints of(int[][] rows) {
    return new Ints(Span.ofRows(Primitive.INT, rows));
  }

  /** Views a matrix's rows as one sequence. They may differ in length, and must not be replaced. */
  public static Longs of(long[][] rows) {
    return new Longs(Span.ofRows(Primitive.LONG, rows));
  }

  /** Views a matrix's rows as one sequence. They may differ in length, and must not be replaced. */
  public static Floats of(float[][] rows) {
    return new Floats(Span.ofRows(Primitive.FLOAT, rows));
  }

  /** Views a matrix's rows as one sequence. They may differ in length, and must not be replaced. */
  public static Doubles of(double[][] rows) {
    return new Doubles(Span.ofRows(Primitive.DOUBLE, rows));
  }

  /** Views a matrix's rows as one sequence. They may differ in length, and must not be replaced. */
  public static Booleans of(boolean[][] rows) {
    return new Booleans(Span.ofRows(Primitive.BOOLEAN, rows));
  }

  /** Views what lies between an NIO buffer's position and its limit, and moves neither. */
  public static Bytes of(ByteBuffer nio) {
    return new Bytes(Span.ofNio(Primitive.BYTE, nio));
  }

  /** Views what lies between an NIO buffer's position and its limit, and moves neither. */
  public static Shorts of(ShortBuffer nio) {
    return new Shorts(Span.ofNio(Primitive.SHORT, nio));
  }

  /** Views what lies between an NIO buffer's position and its limit, and moves neither. */
  public static Chars of(CharBuffer nio) {
    return new Chars(Span.ofNio(Primitive.CHAR, nio));
  }

  /** Views what lies between an NIO buffer's position and its limit, and moves neither. */
  public static Ints of(IntBuffer nio) {
    return new Ints(Span.ofNio(Primitive.INT, nio));
  }

  /** Views what lies between an NIO buffer's position and its limit, and moves neither. */
  public static Longs of(LongBuffer nio) {
    return new Longs(Span.ofNio(Primitive.LONG, nio));
  }

  /** Views what lies between an NIO buffer's position and its limit, and moves neither. */
  public static Floats of(FloatBuffer nio) {
    return new Floats(Span.ofNio(Primitive.FLOAT, nio));
  }

  /** Views what lies between an NIO buffer's position and its limit, and moves neither. */
  public static Doubles of(DoubleBuffer nio) {
    return new Doubles(Span.ofNio(Primitive.DOUBLE, nio));
  }

  /** The number of elements. */
  public final long size() {
    span.checkOpen();
    return span.size();
  }

  /**
   * The size as an int. The JIT makes a loop up to this faster than one up to a long.
   *
   * @throws ArithmeticException if there are more elements than an int can count
   */
  public final int length() {
    return Math.toIntExact(size());
  }

  /**
   * The elements' bytes in native order, as a view of up to 2 GiB. After {@link #close} the view is
   * still safe to use, and holds anything. {@code MemorySegment.ofBuffer} takes it.
   *
   * @throws IllegalStateException for an array of anything but bytes, a {@link Selection}, a GPU's
   *     memory, and the buffers that an operator is given
   */
  public final ByteBuffer asByteBuffer() {
    return Views.bytesOf(span);
  }

  /**
   * The address of the first element, on the host or on a GPU. It is valid only while this buffer
   * is open and reachable.
   *
   * @throws IllegalStateException if the elements are on the heap
   */
  public final long address() {
    span.checkOpen();
    if (span.isOnHeap()) {
      throw new IllegalStateException("The buffer " + span + " is on the heap, and has no address");
    }
    return span.address();
  }

  /** A view of {@code count} elements from an index on. It shares this buffer's memory. */
  public abstract Buffer slice(long from, long count);

  /** The elements that a datatype picks, laid over this buffer once from its start. */
  public final Selection as(Datatype type) {
    return as(type, 1);
  }

  /** The elements that a datatype picks, laid over this buffer {@code count} times in a row. */
  public final Selection as(Datatype type, long count) {
    return new Selection(span.as(type.type, count));
  }

  /** Copies all elements to the start of a buffer of the same type, which may overlap this one. */
  public final void copyTo(Buffer target) {
    if (span.isSelection() || target.span.type() != span.type() || target.size() < size()) {
      throw new IllegalArgumentException("Cannot copy " + span + " to " + target.span);
    }
    if (span.overlaps(target.span)) {
      try (StagingPool.Block block = StagingPool.take(size() * span.layout().bytes(), null)) {
        Span between = block.as(span.layout());
        span.copyTo(between, 0, size());
        between.copyTo(target.span, 0, size());
      }
    } else {
      span.copyTo(target.span, 0, size());
    }
  }

  /**
   * Gives the memory back, and closes every slice of it. Closing a slice closes only that slice.
   * Closing twice does nothing; a buffer that is never closed is freed once it is unreachable.
   *
   * @throws IllegalStateException if a pending request uses the memory
   */
  @Override
  public final void close() {
    span.close();
  }

  /** The type, the size and the first few elements. */
  @Override
  public final String toString() {
    if (span.isClosed() || span.isSelection() || span.device() != null) {
      return span + (span.isClosed() ? " (closed)" : "");
    }
    StringJoiner text = new StringJoiner(", ", span + " {", size() > SHOWN ? ", ...}" : "}");
    for (int i = 0; i < Math.min(size(), SHOWN); i++) {
      text.add(element(i).toString());
    }
    return text.toString();
  }

  abstract Object element(long index);

  static Buffer over(Span span) {
    if (span.layout() instanceof Struct struct) {
      return new Records<>(struct.type(), span);
    }
    return switch ((Primitive) span.layout()) {
      case BYTE -> new Bytes(span);
      case SHORT -> new Shorts(span);
      case CHAR -> new Chars(span);
      case INT -> new Ints(span);
      case LONG -> new Longs(span);
      case FLOAT -> new Floats(span);
      case DOUBLE -> new Doubles(span);
      case BOOLEAN -> new Booleans(span);
    };
  }
}
