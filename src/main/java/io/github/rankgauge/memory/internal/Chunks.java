package io.github.rankgauge.memory.internal;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** NIO's typed buffer operations, chosen by layout. Booleans and records use byte buffers. */
final class Chunks {
  private Chunks() {}

  static Buffer view(Layout layout, ByteBuffer bytes) {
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

  static Buffer slice(Buffer chunk, int position, int length) {
    // A byte buffer's slice forgets its order.
    return chunk instanceof ByteBuffer bytes
        ? bytes.slice(position, length).order(bytes.order())
        : chunk.slice(position, length);
  }

  /** Positions and the count are in elements. */
  static void copy(Layout layout, Buffer source, int from, Buffer target, int to, int count) {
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
