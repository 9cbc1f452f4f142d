package io.github.rankgauge.memory.internal;

import java.lang.ref.Reference;
import java.nio.Buffer;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The elements that a buffer and its slices share, in chunks that NIO can index. */
final class Storage {
  private static final int CHUNK_BYTES = 1 << 30;
  private static final int CLOSED = -1;

  final Layout layout;
  final Buffer[] chunks;

  /** A full chunk has two to the power of this many elements. */
  final int shift;

  /** The viewed array, or null off the heap. */
  final @Nullable Object array;

  /**
   * Not volatile, so that loops stay fast. A thread that sees it late reads zeros, and no worse.
   */
  boolean closed;

  private final @Nullable Allocation allocation;
  private final AtomicInteger requests = new AtomicInteger();

  Storage(Layout layout, long size) {
    if (size < 0 || size > Long.MAX_VALUE / 2 / layout.bytes()) {
      throw new IllegalArgumentException("A buffer cannot have " + size + " elements");
    }
    this.layout = layout;
    array = null;
    shift = Integer.numberOfTrailingZeros(Integer.highestOneBit(CHUNK_BYTES / layout.bytes()));
    allocation = new Allocation(size * layout.bytes());
    // One more than the full chunks, so that an empty slice at the end has a chunk too.
    chunks = new Buffer[(int) (size >> shift) + 1];
    for (int i = 0; i < chunks.length; i++) {
      long first = (long) i << shift;
      int length = (int) Math.min(size - first, 1L << shift) * layout.bytes();
      chunks[i] = Chunks.view(layout, allocation.window(first * layout.bytes(), length));
    }
  }

  Storage(Primitive layout, Object array, Buffer view) {
    this.layout = layout;
    this.array = array;
    shift = Integer.SIZE - 1;
    allocation = null;
    chunks = new Buffer[] {view};
  }

  long addressOf(long element) {
    return allocation == null ? 0 : allocation.address() + element * layout.bytes();
  }

  /** Returns false when it is closed. */
  boolean pin() {
    return requests.getAndUpdate(count -> count == CLOSED ? CLOSED : count + 1) != CLOSED;
  }

  void unpin() {
    requests.decrementAndGet();
  }

  void close() {
    int pending = requests.compareAndExchange(0, CLOSED);
    if (pending > 0) {
      throw new IllegalStateException(
          "Cannot close a buffer that a pending request uses. Await the request first.");
    }
    closed = true;
    if (pending == 0 && allocation != null) {
      allocation.releasePages();
      Reference.reachabilityFence(this);
    }
  }
}
