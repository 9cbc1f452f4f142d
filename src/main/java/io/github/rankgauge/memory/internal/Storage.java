package io.github.rankgauge.memory.internal;

import io.github.rankgauge.internal.Internals;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The elements that a buffer and its slices share, in chunks that NIO can index. */
final class Storage {
  private static final int CHUNK_BYTES = 1 << 30;
  private static final VarHandle PINS = Internals.field(Storage.class, "pins", int.class);

  final Layout layout;
  final Buffer[] chunks;

  /** A full chunk has two to the power of this many elements. */
  final int shift;

  /** The viewed array, if it is known. */
  final @Nullable Object array;

  /** 0 on the heap, and in another byte order. */
  final long address;

  final @Nullable DeviceBlock device;

  /**
   * Not volatile, so that loops stay fast. A thread that sees it late reads zeros, and no worse.
   */
  boolean closed;

  private final @Nullable Allocation allocation;

  @SuppressWarnings("UnusedVariable")
  private int pins;

  /** The calls that have the address now. Freed device memory faults, so no race is allowed. */
  private int holds;

  Storage(Layout layout, long size, Allocation allocation) {
    this.layout = layout;
    this.allocation = allocation;
    array = null;
    device = null;
    address = allocation.address();
    shift = Integer.numberOfTrailingZeros(Integer.highestOneBit(CHUNK_BYTES / layout.bytes()));
    // One more than the full chunks, so that an empty slice at the end has a chunk too.
    chunks = new Buffer[(int) (size >> shift) + 1];
    for (int i = 0; i < chunks.length; i++) {
      long first = (long) i << shift;
      int length = (int) Math.min(size - first, 1L << shift) * layout.bytes();
      chunks[i] = Chunks.view(layout, allocation.window(first * layout.bytes(), length));
    }
  }

  /** Memory that is someone else's. */
  Storage(Layout layout, @Nullable Object array, Buffer view, long address) {
    this.layout = layout;
    this.array = array;
    this.address = address;
    shift = Integer.SIZE - 1;
    allocation = null;
    device = null;
    chunks = new Buffer[] {view};
  }

  /** A device's memory, whose one chunk is empty. */
  Storage(Layout layout, DeviceBlock device) {
    this.layout = layout;
    this.device = device;
    array = null;
    address = device.address();
    shift = Long.SIZE - 2;
    allocation = null;
    chunks = new Buffer[] {ByteBuffer.allocate(0)};
  }

  boolean isLocked() {
    return allocation != null && allocation.isLocked();
  }

  /** Returns false, and holds nothing, if this is closed. */
  synchronized boolean hold() {
    holds += closed ? 0 : 1;
    return !closed;
  }

  synchronized void letGo() {
    holds--;
  }

  /** Unless {@code contended}, the caller's lock or thread level keeps other pinners away. */
  void pin(int change, boolean contended) {
    if (contended) {
      PINS.getAndAdd(this, change);
    } else {
      pins += change;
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
