package io.github.rankgauge.memory.internal;

import io.github.rankgauge.internal.Internals;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A buffer as the rest of Rankgauge sees it: a range of some storage, with its address. */
public final class Span {
  private static final VarHandle OF_BUFFER =
      Internals.field(io.github.rankgauge.memory.Buffer.class, "span", Span.class);

  private final Storage storage;
  private final long offset;
  private final long size;
  private final long dataBytes;
  private final long address;
  private final boolean owner;

  // Most spans lie in one chunk, and have a view of exactly their part. Only with no offset to add
  // does the JIT lift every check out of a loop.
  private final boolean inOneChunk;
  private final Buffer view;
  private final int viewLength;

  private boolean closed;
  private long datatype;

  private Span(Storage storage, long offset, long size, boolean owner) {
    this.storage = storage;
    this.offset = offset;
    this.size = size;
    this.owner = owner;
    dataBytes = size * storage.layout.dataBytes();
    address = storage.addressOf(offset);
    Buffer chunk = storage.chunks[(int) (offset >> storage.shift)];
    // Booleans on the heap have no NIO buffer to cut.
    inOneChunk = size <= leftInChunk(0) && !(storage.array instanceof boolean[]);
    viewLength = inOneChunk ? (int) size : 0;
    int scale = chunk instanceof ByteBuffer ? storage.layout.bytes() : 1;
    view = inOneChunk ? Chunks.slice(chunk, positionInChunk(0) * scale, viewLength * scale) : chunk;
  }

  /** New zeroed memory off the heap. */
  public static Span allocate(Layout layout, long size) {
    return new Span(new Storage(layout, size), 0, size, true);
  }

  /** A heap array, which {@code view} wraps. NIO cannot wrap booleans: any view does for them. */
  public static Span ofArray(Primitive layout, Object array, Buffer view) {
    int length = Array.getLength(array);
    return new Span(new Storage(layout, array, view), 0, length, true);
  }

  /** The span behind a buffer. */
  public static Span of(io.github.rankgauge.memory.Buffer buffer) {
    return (Span) OF_BUFFER.get(Objects.requireNonNull(buffer, "The buffer is null"));
  }

  /** The elements' layout. */
  public Layout layout() {
    return storage.layout;
  }

  /** The number of elements. */
  public long size() {
    return size;
  }

  /** The size of a message with all elements. */
  public long dataBytes() {
    return dataBytes;
  }

  /** MPI's handle for the layout, or 0. It is kept here to spare each call the look-up. */
  public long datatype() {
    return datatype;
  }

  /** Sets {@link #datatype}. */
  public void rememberDatatype(long handle) {
    datatype = handle;
  }

  /** The first element's address, valid while this is reachable; 0 on the heap. */
  public long address() {
    return address;
  }

  /** Whether this views an array, which has no fixed address. */
  public boolean isOnHeap() {
    return address == 0;
  }

  /** Whether this, or the buffer that it is a slice of, was closed. */
  public boolean isClosed() {
    return closed || storage.closed;
  }

  /** The NIO buffer that holds an element. Throws if this is closed. */
  public Buffer chunkAt(long index) {
    checkOpen();
    return inView(index)
        ? view
        : storage.chunks[(int) ((offset + Objects.checkIndex(index, size)) >> storage.shift)];
  }

  /** The position in {@link #chunkAt} of an element, counted in elements. */
  public int positionOf(long index) {
    return inView(index) ? Objects.checkIndex((int) index, viewLength) : positionInChunk(index);
  }

  /** An element of a span of booleans. */
  public boolean getBoolean(long index) {
    ByteBuffer chunk = (ByteBuffer) chunkAt(index);
    int position = positionOf(index);
    return storage.array instanceof boolean[] array ? array[position] : chunk.get(position) != 0;
  }

  /** Sets an element of a span of booleans. */
  public void setBoolean(long index, boolean value) {
    ByteBuffer chunk = (ByteBuffer) chunkAt(index);
    if (storage.array instanceof boolean[] array) {
      array[positionOf(index)] = value;
    } else {
      chunk.put(positionOf(index), (byte) (value ? 1 : 0));
    }
  }

  /** A part of this. */
  public Span slice(long from, long count) {
    checkOpen();
    return new Span(storage, offset + Objects.checkFromIndexSize(from, count, size), count, false);
  }

  /** Whether the two have an element in common. */
  public boolean overlaps(Span other) {
    boolean shared = storage == other.storage || (isOnHeap() && array() == other.array());
    return shared && offset < other.offset + other.size && other.offset < offset + size;
  }

  /** Copies elements to the same indices of a span of the same layout that does not overlap. */
  public void copyTo(Span target, long from, long count) {
    if (array() instanceof boolean[] || target.array() instanceof boolean[]) {
      for (long i = from; i < from + count; i++) {
        target.setBoolean(i, getBoolean(i));
      }
      return;
    }
    for (long i = from, end = from + count; i < end; ) {
      int length = (int) Math.min(end - i, Math.min(leftInChunk(i), target.leftInChunk(i)));
      Chunks.copy(
          layout(), chunkAt(i), positionOf(i), target.chunkAt(i), target.positionOf(i), length);
      i += length;
    }
  }

  /** Forbids closing the storage until {@link #unpin}. */
  public void pin() {
    if (!storage.pin()) {
      throw closedFailure();
    }
  }

  /** Undoes one {@link #pin}. */
  public void unpin() {
    storage.unpin();
  }

  /** Closes this, and the storage unless this is a slice. */
  public void close() {
    if (owner) {
      storage.close();
    }
    closed = true;
  }

  /** Throws if this is closed. */
  public void checkOpen() {
    if (isClosed()) {
      throw closedFailure();
    }
  }

  @Override
  public String toString() {
    return layout() + "[" + size + "]";
  }

  private IllegalStateException closedFailure() {
    return new IllegalStateException("The buffer " + this + " is closed");
  }

  private @Nullable Object array() {
    return storage.array;
  }

  private boolean inView(long index) {
    return (int) index == index && inOneChunk;
  }

  private int positionInChunk(long index) {
    return (int) ((offset + index) & ((1L << storage.shift) - 1));
  }

  private long leftInChunk(long index) {
    return (1L << storage.shift) - positionInChunk(index);
  }
}
