package io.github.rankgauge.compat;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.internal.Buffers;
import io.github.rankgauge.memory.internal.Chunks;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.RawViews;
import io.github.rankgauge.memory.internal.Span;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/**
 * All elements of an array or an NIO buffer, whatever its position and limit.
 *
 * @param view null for booleans, which NIO lacks
 */
public record Elements(Object memory, Primitive kind, int length, java.nio.@Nullable Buffer view) {
  /** Throws unless it is an array of primitives or an NIO buffer. */
  public static Elements of(@Nullable Object memory) {
    if (memory instanceof java.nio.Buffer nio) {
      return new Elements(nio, kindOf(nio), nio.capacity(), nio.duplicate().clear());
    }
    Class<?> element = memory == null ? null : memory.getClass().componentType();
    if (memory == null || element == null || !element.isPrimitive()) {
      throw new UnsafeCallException(
          "The buffer must be an array of primitives, not "
              + (memory == null ? "null" : "a " + memory.getClass().getTypeName()));
    }
    Primitive kind = Primitive.of(element).orElseThrow();
    return new Elements(
        memory,
        kind,
        Array.getLength(memory),
        kind == Primitive.BOOLEAN ? null : Chunks.wrap(kind, memory));
  }

  /** Zeroed bytes on the heap, in native order. */
  public static ByteBuffer allocate(long bytes) {
    if (bytes > Integer.MAX_VALUE - Long.BYTES) {
      throw new UnsafeCallException(
          "A message that must be packed has less than 2 GiB, and this has " + bytes + " bytes");
    }
    return ByteBuffer.allocate((int) bytes).order(ByteOrder.nativeOrder());
  }

  /** The size in bytes. */
  public long bytes() {
    return (long) length * kind.bytes();
  }

  /** Some of the bytes as other elements, without a copy; null if NIO has no such view. */
  public @Nullable Buffer viewOf(long from, long bytes, Primitive wanted) {
    int unit = kind.bytes();
    if (view != null
        && view.isDirect()
        && kind != Primitive.BYTE
        && (kind != wanted || isSwapped())) {
      Span raw = RawViews.of(view, from, bytes, wanted);
      return raw == null ? null : Buffers.over(raw);
    } else if (view == null || from % unit != 0 || bytes % unit != 0) {
      return null;
    } else if (kind == wanted && !(memory instanceof java.nio.Buffer)) {
      return Buffers.over(Span.ofArray(kind, memory).slice(from / unit, bytes / unit));
    }
    java.nio.Buffer part = view.slice((int) (from / unit), (int) (bytes / unit));
    if (part instanceof ByteBuffer raw) {
      return Buffers.over(
          Span.ofNio(wanted, Chunks.view(wanted, raw.order(ByteOrder.nativeOrder()))));
    }
    return kind == wanted ? Buffers.over(Span.ofNio(kind, part)) : null;
  }

  /** The bytes of a direct buffer's first so many elements. */
  public Buffer directBytes(int count) {
    check(0, Shape.requireCount(count), Shape.of(kind));
    Buffer raw =
        count == 0
            ? Memory.host().bytes(0)
            : viewOf(0, (long) count * kind.bytes(), Primitive.BYTE);
    if (raw == null) {
      throw new UnsafeCallException("This buffer can be used only up to 2 GiB");
    }
    return raw;
  }

  /** Throws unless it has the bytes of so many repeats from an offset on. */
  void check(long offset, long count, Shape shape) {
    if (!holds(offset, count, shape)) {
      throw new UnsafeCallException(
          "%d items of %d bytes, from byte %d on, do not lie in the buffer of %d %ss"
              .formatted(count, shape.size(), offset, length, kind));
    }
  }

  boolean holds(long offset, long count, Shape shape) {
    double last = (double) (count - 1) * (double) shape.extent();
    return count == 0
        || shape.size() == 0
        || ((double) (offset + shape.first()) + Math.min(last, 0) >= 0
            && (double) (offset + shape.end()) + Math.max(last, 0) <= (double) bytes());
  }

  /** Copies the first so many bytes of repeats of a shape to a place in packed bytes, or back. */
  void copy(boolean packs, long offset, Shape shape, ByteBuffer packed, int position, long bytes) {
    int unit = kind.bytes();
    if (bytes == 0) {
      return;
    } else if (isSwapped()) {
      Buffer raw = directBytes(length);
      of(raw.asByteBuffer()).copy(packs, offset, shape, packed, position, bytes);
      Reference.reachabilityFence(raw);
      return;
    } else if (view == null || (offset | bytes) % unit != 0 || !shape.isAlignedTo(unit)) {
      copyThroughBytes(packs, offset, shape, packed, position, bytes);
      return;
    }
    java.nio.Buffer flat =
        Chunks.view(kind, packed.slice(position, (int) bytes).order(ByteOrder.nativeOrder()));
    int done = 0;
    for (long base = offset; (long) done * unit < bytes; base += shape.extent()) {
      for (int run = 0; run < shape.runs() && (long) done * unit < bytes; run++) {
        int at = (int) ((base + shape.offsetOf(run)) / unit);
        int count =
            (int)
                Math.min(
                    shape.isDense() ? bytes / unit : shape.lengthOf(run) / unit,
                    bytes / unit - done);
        Chunks.copy(
            kind,
            packs ? view : flat,
            packs ? at : done,
            packs ? flat : view,
            packs ? done : at,
            count);
        done += count;
      }
    }
  }

  /** For booleans, and for a datatype that cuts elements apart. */
  private void copyThroughBytes(
      boolean packs, long offset, Shape shape, ByteBuffer packed, int position, long bytes) {
    int unit = kind.bytes();
    long last = (bytes - 1) / shape.size() * shape.extent();
    int from = (int) ((offset + shape.first() + Math.min(last, 0)) / unit);
    int count = (int) ((offset + shape.end() + Math.max(last, 0) + unit - 1) / unit) - from;
    ByteBuffer raw = allocate((long) count * unit);
    if (memory instanceof boolean[] truths) {
      for (int i = 0; i < count; i++) {
        raw.put(i, (byte) (truths[from + i] ? 1 : 0));
      }
    } else if (view != null) {
      Chunks.copy(kind, view, from, Chunks.view(kind, raw), 0, count);
    }
    of(raw).copy(packs, offset - (long) from * unit, shape, packed, position, bytes);
    if (!packs && memory instanceof boolean[] truths) {
      for (int i = 0; i < count; i++) {
        truths[from + i] = raw.get(i) != 0;
      }
    } else if (!packs && view != null) {
      Chunks.copy(kind, Chunks.view(kind, raw), 0, view, from, count);
    }
  }

  /** MPI gets a direct buffer's memory as it lies, as in the originals. */
  private boolean isSwapped() {
    return view != null && view.isDirect() && !Chunks.isInNativeOrder(kind, view);
  }

  private static Primitive kindOf(java.nio.Buffer nio) {
    if (nio instanceof DoubleBuffer) {
      return Primitive.DOUBLE;
    } else if (nio instanceof IntBuffer) {
      return Primitive.INT;
    } else if (nio instanceof LongBuffer) {
      return Primitive.LONG;
    } else if (nio instanceof FloatBuffer) {
      return Primitive.FLOAT;
    } else if (nio instanceof ShortBuffer) {
      return Primitive.SHORT;
    }
    return nio instanceof CharBuffer ? Primitive.CHAR : Primitive.BYTE;
  }
}
