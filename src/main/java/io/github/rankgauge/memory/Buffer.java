package io.github.rankgauge.memory;

import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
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
 * heap, where MPI uses it directly; one that views an array is copied for each call.
 *
 * <p>An index out of range throws {@link IndexOutOfBoundsException}, and any use of a closed buffer
 * {@link IllegalStateException}.
 */
public abstract sealed class Buffer implements AutoCloseable
    permits Bytes, Shorts, Chars, Ints, Longs, Floats, Doubles, Booleans, Records {
  private static final int SHOWN = 8;

  final Span span;

  Buffer(Span span) {
    this.span = span;
  }

  /** Views a heap array: changes to either show in the other. */
  public static Bytes of(byte[] array) {
    return new Bytes(Span.ofArray(Primitive.BYTE, array, ByteBuffer.wrap(array)));
  }

  /** Views a heap array: changes to either show in the other. */
  public static Shorts of(short[] array) {
    return new Shorts(Span.ofArray(Primitive.SHORT, array, ShortBuffer.wrap(array)));
  }

  /** Views a heap array: changes to either show in the other. */
  public static Chars of(char[] array) {
    return new Chars(Span.ofArray(Primitive.CHAR, array, CharBuffer.wrap(array)));
  }

  /** Views a heap array: changes to either show in the other. */
  public static Ints of(int[] array) {
    return new Ints(Span.ofArray(Primitive.INT, array, IntBuffer.wrap(array)));
  }

  /** Views a heap array: changes to either show in the other. */
  public static Longs of(long[] array) {
    return new Longs(Span.ofArray(Primitive.LONG, array, LongBuffer.wrap(array)));
  }

  /** Views a heap array: changes to either show in the other. */
  public static Floats of(float[] array) {
    return new Floats(Span.ofArray(Primitive.FLOAT, array, FloatBuffer.wrap(array)));
  }

  /** Views a heap array: changes to either show in the other. */
  public static Doubles of(double[] array) {
    return new Doubles(Span.ofArray(Primitive.DOUBLE, array, DoubleBuffer.wrap(array)));
  }

  /** Views a heap array: changes to either show in the other. */
  public static Booleans of(boolean[] array) {
    return new Booleans(Span.ofArray(Primitive.BOOLEAN, array, ByteBuffer.allocate(0)));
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

  /** A view of {@code count} elements from an index on. It shares this buffer's memory. */
  public abstract Buffer slice(long from, long count);

  /** Copies all elements to the start of a buffer of the same type, which may overlap this one. */
  public final void copyTo(Buffer target) {
    if (target.span.layout() != span.layout() || target.size() < size()) {
      throw new IllegalArgumentException("Cannot copy " + span + " to " + target.span);
    }
    if (span.overlaps(target.span)) {
      Span between = Span.allocate(span.layout(), size());
      span.copyTo(between, 0, size());
      between.copyTo(target.span, 0, size());
      between.close();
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
    if (span.isClosed()) {
      return span + " (closed)";
    }
    StringJoiner text = new StringJoiner(", ", span + " {", size() > SHOWN ? ", ...}" : "}");
    for (int i = 0; i < Math.min(size(), SHOWN); i++) {
      text.add(element(i).toString());
    }
    return text.toString();
  }

  abstract Object element(long index);
}
