package io.github.rankgauge.memory.internal;

import io.github.rankgauge.internal.VarHandles;
import io.github.rankgauge.natives.Arenas;
import io.github.rankgauge.natives.DirectBuffers;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The elements that a buffer and its slices share, in chunks that NIO can index. */
final class Storage {
  private static final int CHUNK_BYTES = 1 << 30;
  private static final VarHandle PINS = VarHandles.of(MethodHandles.lookup(), "pins", int.class);

  final Layout layout;
  final Buffer[] chunks;

  /** A full chunk has two to the power of this many elements, unless the chunks are rows. */
  private final int shift;

  final @Nullable Rows rows;

  /** The viewed array, if it is known. */
  final @Nullable Object array;

  /** 0 on the heap, and in another byte order. */
  final long address;

  final @Nullable DeviceBlock device;

  /** The arena that owns the address, if one does. Each hold and each pin keeps it open. */
  final @Nullable Object arena;

  /**
   * Not volatile, so that loops stay fast. A thread that sees it late reads zeros, and no worse.
   */
  boolean closed;

  private final @Nullable Allocation allocation;
  private boolean isBorrowed;

  @SuppressWarnings("UnusedVariable")
  private int pins;

  /** The calls that have the address now. Freed device memory faults, so no race is allowed. */
  private int holds;

  Storage(Layout layout, long size, Allocation allocation) {
    this(layout, size, allocation.address(), allocation);
  }

  /** With no allocation, the memory is someone else's. */
  Storage(Layout layout, long size, long address, @Nullable Allocation allocation) {
    this.layout = layout;
    this.allocation = allocation;
    isBorrowed = allocation == null;
    this.address = address;
    arena = null;
    array = null;
    device = null;
    rows = null;
    shift = Integer.numberOfTrailingZeros(Integer.highestOneBit(CHUNK_BYTES / layout.bytes()));
    // One more than the full chunks, so that an empty slice at the end has a chunk too.
    chunks = new Buffer[(int) (size >> shift) + 1];
    for (int i = 0; i < chunks.length; i++) {
      long first = (long) i << shift;
      int length = (int) Math.min(size - first, 1L << shift) * layout.bytes();
      long skip = first * layout.bytes();
      chunks[i] =
          Chunks.view(
              layout,
              allocation == null
                  ? DirectBuffers.at(address + skip, length)
                  : allocation.view(skip, length));
    }
  }

  /** An array, or an NIO buffer. */
  Storage(
      Layout layout, @Nullable Object array, Buffer view, long address, @Nullable Object arena) {
    this.arena = arena;
    this.layout = layout;
    this.array = array;
    this.address = address;
    shift = Integer.SIZE - 1;
    allocation = null;
    device = null;
    rows = null;
    chunks = new Buffer[] {view};
  }

  Storage(Primitive layout, Rows rows) {
    this.layout = layout;
    this.rows = rows;
    array = rows;
    address = 0;
    arena = null;
    shift = 0;
    allocation = null;
    device = null;
    chunks = Arrays.stream(rows.arrays).map(row -> Chunks.wrap(layout, row)).toArray(Buffer[]::new);
  }

  /** A device's memory, whose one chunk is empty. */
  Storage(Layout layout, DeviceBlock device) {
    this.layout = layout;
    this.device = device;
    rows = null;
    arena = null;
    array = null;
    address = device.address();
    shift = Long.SIZE - 2;
    allocation = null;
    chunks = new Buffer[] {ByteBuffer.allocate(0)};
  }

  /** The same allocation, of so many bytes, with other elements. */
  Storage reinterpret(Layout other, long bytes) {
    return new Storage(other, bytes / other.bytes(), Objects.requireNonNull(allocation));
  }

  Buffer chunkOf(long element) {
    return chunks[rows == null ? (int) (element >> shift) : rows.rowOf(element)];
  }

  int positionOf(long element) {
    return rows == null ? (int) (element & ((1L << shift) - 1)) : rows.positionOf(element);
  }

  long leftInChunk(long element) {
    return rows == null ? (1L << shift) - positionOf(element) : rows.leftInRow(element);
  }

  /** Booleans on the heap have no NIO buffer. */
  boolean isOfHeapBooleans() {
    return array != null && layout == Primitive.BOOLEAN;
  }

  /** The array of such booleans that holds an element. */
  boolean[] booleansOf(long element) {
    return (boolean[])
        (rows == null ? Objects.requireNonNull(array) : rows.arrays[rows.rowOf(element)]);
  }

  /** Whether the memory may be freed while it is reachable. */
  boolean isBorrowed() {
    return isBorrowed;
  }

  /** A view of some of the memory off the heap, which it keeps mapped. */
  ByteBuffer viewOf(long start, int bytes) {
    ByteBuffer view = DirectBuffers.at(start, bytes);
    Buffer owner = chunks[0];
    Allocation.whenUnreachable(view, () -> Reference.reachabilityFence(owner));
    return view.slice(0, bytes);
  }

  boolean isLocked() {
    return allocation != null && allocation.isLocked();
  }

  /** Returns false, and holds nothing, if this is closed. */
  synchronized boolean hold() {
    if (closed) {
      return false;
    }
    holdArena(1);
    holds++;
    return true;
  }

  synchronized void release() {
    holds--;
    holdArena(-1);
  }

  /** Unless {@code contended}, the caller's lock or thread level keeps other pinners away. */
  void pin(int change, boolean contended) {
    holdArena(change);
    if (contended) {
      PINS.getAndAdd(this, change);
    } else {
      pins += change;
    }
  }

  private void holdArena(int change) {
    if (arena == null) {
      return;
    }
    if (change < 0) {
      Arenas.release(arena);
      return;
    }
    try {
      Arenas.hold(arena);
    } catch (RuntimeException refused) {
      throw new IllegalStateException(
          "The buffer's Arena is closed, or is confined to another thread", refused);
    }
  }

  static IllegalStateException inUse() {
    return new IllegalStateException(
        "Cannot close a buffer that a pending request or a window uses. Await or free that first.");
  }

  synchronized void close() {
    if ((int) PINS.getVolatile(this) > 0) {
      throw inUse();
    } else if (holds > 0) {
      throw new IllegalStateException("Cannot close a buffer that another thread is using");
    }
    if (!closed) {
      closed = true;
      if (device != null) {
        device.free();
      }
      if (allocation != null) {
        allocation.releasePages();
        Reference.reachabilityFence(this);
      }
    }
  }
}
