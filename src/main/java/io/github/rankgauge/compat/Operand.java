package io.github.rankgauge.compat;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.mpi.Blocks;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@link Data} as a buffer of the binding: a view of the program's memory where that is one
 * stretch, and otherwise a packed copy.
 */
public final class Operand {
  private static final int REMEMBERED = 64;

  /**
   * Making a view takes as long as a short message. Weak, since a view holds the program's memory.
   */
  private static final WeakReference<?>[] VIEWS = new WeakReference<?>[REMEMBERED];

  private final Buffer buffer;
  private final Primitive element;
  private final @Nullable Blocks blocks;
  private final List<Data> parts;
  private final @Nullable ByteBuffer packed;

  private Operand(
      Buffer buffer,
      Primitive element,
      @Nullable Blocks blocks,
      List<Data> parts,
      @Nullable ByteBuffer packed) {
    this.buffer = buffer;
    this.element = element;
    this.blocks = blocks;
    this.parts = parts;
    this.packed = packed;
  }

  /** As the elements of its shape. A copy has the data's present contents. */
  public static Operand of(Data data) {
    return of(data, data.shape().element());
  }

  /** As those elements, or as bytes. */
  public static Operand of(Data data, Primitive element) {
    return of(data, element, false);
  }

  /** For a receive, whose count may exceed its memory as long as the message does not. */
  static Operand receiving(Data data, Primitive element) {
    return of(data, element, true);
  }

  private static Operand of(Data data, Primitive element, boolean mayExceed) {
    int slot =
        (System.identityHashCode(data.memory()) + data.count() * 31 + (int) (data.offset() >> 3))
            & (REMEMBERED - 1);
    WeakReference<?> remembered = VIEWS[slot];
    if (remembered != null
        && remembered.get() instanceof Operand known
        && known.element == element
        && known.isOf(data)
        && (mayExceed || known.bytesOf(known.buffer.size()) == data.bytes())) {
      return known;
    }
    Data fitting = mayExceed ? data.fitting() : data;
    Buffer view = data.shape().isDense() ? viewOf(fitting, element) : null;
    if (view == null) {
      return packed(List.of(fitting), element, null);
    }
    Operand made = new Operand(view, element, null, List.of(data), null);
    VIEWS[slot] = new WeakReference<>(made);
    return made;
  }

  /** Always a copy. */
  public static Operand copyOf(Data data) {
    return packed(List.of(data), data.shape().element(), null);
  }

  /** Data that has a block for each of so many peers. */
  static Operand ofBlocks(Data data, int peers, Primitive element) {
    Data.Table table = data.table();
    if (table == null) {
      return of(data.withCount((long) data.count() * peers), element);
    }
    table.check(peers);
    int unit = element.bytes();
    List<Data> parts = IntStream.range(0, peers).mapToObj(data::block).toList();
    long[] counts = parts.stream().mapToLong(part -> part.bytes() / unit).toArray();
    long[] starts =
        parts.stream()
            .mapToLong(part -> part.bytes() == 0 ? 0 : (part.offset() - data.offset()) / unit)
            .toArray();
    if (data.shape().isDense()
        && table.unit() % unit == 0
        && IntStream.range(0, peers).allMatch(peer -> starts[peer] >= 0)) {
      Blocks inPlace = Blocks.of(counts, starts);
      Buffer view =
          viewOf(
              new Data(data.memory(), data.offset(), 1, Shape.of(element))
                  .withCount(inPlace.extent()),
              element);
      if (view != null) {
        return new Operand(view, element, inPlace, parts, null);
      }
    }
    return packed(parts, element, Blocks.of(counts));
  }

  /** What the binding gets. */
  public Buffer buffer() {
    return buffer;
  }

  /** The bytes of so many of the buffer's elements. */
  public long bytesOf(long count) {
    return count * element.bytes();
  }

  /** Whether {@link #deliver} has anything to do. */
  public boolean isCopy() {
    return packed != null;
  }

  /** Brings all that MPI may have written to the program's memory. */
  public void deliver() {
    deliver(buffer.size());
  }

  /** Brings so many of the buffer's elements there. */
  public void deliver(long count) {
    if (packed == null) {
      return;
    }
    int position = 0;
    for (Data part : parts) {
      long bytes = Math.min(part.bytes(), bytesOf(count) - position);
      part.unpack(packed, position, bytes);
      position += (int) bytes;
    }
  }

  Blocks blocks() {
    return Objects.requireNonNull(blocks);
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isOf(Data data) {
    Data own = parts.get(0);
    return own.memory() == data.memory()
        && own.offset() == data.offset()
        && own.count() == data.count()
        && own.shape() == data.shape();
  }

  private static @Nullable Buffer viewOf(Data data, Primitive element) {
    if (data.bytes() == 0) {
      return null;
    }
    Elements all = Elements.of(data.memory());
    all.check(data.offset(), data.count(), data.shape());
    return all.viewOf(data.offset(), data.bytes(), element);
  }

  private static Operand packed(List<Data> parts, Primitive element, @Nullable Blocks blocks) {
    long bytes = 0;
    for (Data part : parts) {
      if (part.bytes() > 0) {
        Elements.of(part.memory()).check(part.offset(), part.count(), part.shape());
      }
      bytes += part.bytes();
    }
    ByteBuffer packed = Elements.allocate(bytes);
    int position = 0;
    for (Data part : parts) {
      part.pack(packed, position);
      position += (int) part.bytes();
    }
    return new Operand(
        Objects.requireNonNull(Elements.of(packed).viewOf(0, bytes, element)),
        element,
        blocks,
        parts,
        packed);
  }
}
