package io.github.rankgauge.memory.internal;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** NIO's typed buffer operations, chosen by layout. Booleans and records use byte buffers. */
public final class Chunks {
  private Chunks() {}

  /** The bytes as such elements. */
  public static Buffer view(Layout layout, ByteBuffer bytes) {
    if (!(layout instanceof Primitive primitive)) {
      return bytes;
    }
    return switch (primitive) {
      case BYTE, BOOLEAN -> bytes;
      case SHORT -> bytes.asShortBuffer();
      case CHAR -> bytes.asCharBuffer();
      case INT -> bytes.asIntBuffer();
      case LONG -> bytes.asLongBuffer();
      case FLOAT -> bytes.asFloatBuffer();
      case DOUBLE -> bytes.asDoubleBuffer();
    };
  }

  /** NIO cannot wrap booleans, which get an empty view. */
  public static Buffer wrap(Primitive layout, Object array) {
    return switch (layout) {
      case BYTE -> ByteBuffer.wrap((byte[]) array);
      case SHORT -> ShortBuffer.wrap((short[]) array);
      case CHAR -> CharBuffer.wrap((char[]) array);
      case INT -> IntBuffer.wrap((int[]) array);
      case LONG -> LongBuffer.wrap((long[]) array);
      case FLOAT -> FloatBuffer.wrap((float[]) array);
      case DOUBLE -> DoubleBuffer.wrap((double[]) array);
      case BOOLEAN -> ByteBuffer.allocate(0);
    };
  }

  /** Bytes always are. */
  public static boolean isInNativeOrder(Primitive layout, Buffer nio) {
    ByteOrder order =
        switch (layout) {
          case BYTE, BOOLEAN -> ByteOrder.nativeOrder();
          case SHORT -> ((ShortBuffer) nio).order();
          case CHAR -> ((CharBuffer) nio).order();
          case INT -> ((IntBuffer) nio).order();
          case LONG -> ((LongBuffer) nio).order();
          case FLOAT -> ((FloatBuffer) nio).order();
          case DOUBLE -> ((DoubleBuffer) nio).order();
        };
    return order.equals(ByteOrder.nativeOrder());
  }

  static Buffer slice(Buffer chunk, int position, int length) {
    // A byte buffer's slice forgets its order.
    return chunk instanceof ByteBuffer bytes
        ? bytes.slice(position, length).order(bytes.order())
        : chunk.slice(position, length);
  }

  /** Positions and the count are in elements. */
  public static void copy(
      Layout layout, Buffer source, int from, Buffer target, int to, int count) {
    if (target instanceof DoubleBuffer doubles) {
      doubles.put(to, (DoubleBuffer) source, from, count);
    } else if (target instanceof IntBuffer ints) {
      ints.put(to, (IntBuffer) source, from, count);
    } else if (target instanceof LongBuffer longs) {
      longs.put(to, (LongBuffer) source, from, count);
    } else if (target instanceof FloatBuffer floats) {
      floats.put(to, (FloatBuffer) source, from, count);
    } else if (target instanceof ShortBuffer shorts) {
      shorts.put(to, (ShortBuffer) source, from, count);
    } else if (target instanceof CharBuffer chars) {
      chars.put(to, (CharBuffer) source, from, count);
    } else {
      int size = layout.bytes();
      ((ByteBuffer) target).put(to * size, (ByteBuffer) source, from * size, count * size);
    }
  }
}
