package io.github.rankgauge.memory.internal;

import io.github.rankgauge.internal.VarHandles;
import io.github.rankgauge.natives.Arenas;
import io.github.rankgauge.natives.DirectBuffers;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A buffer as the rest of Rankgauge sees it: a range of some storage, with its address. */
public final class Span {
  private static final VarHandle PINS = VarHandles.of(MethodHandles.lookup(), "pins", int.class);

  private final Storage storage;
  private final Type type;
  private final long size;
  private final long dataBytes;
  private final long address;
  private final boolean needsStaging;
  private final boolean owner;
  private final boolean readOnly;

  // The storage's elements that this covers. With a derived type it picks only some of them.
  private final long offset;
  private final long covered;

  // Most spans lie in one chunk, and have a view of exactly their part. Only with no offset to add
  // does the JIT lift every check out of a loop.
  private final boolean inOneChunk;
  private final Buffer view;
  private final int viewLength;

  private boolean closed;
  private long datatype;

  @SuppressWarnings("UnusedVariable")
  private int pins;

  private Span(Storage storage, Type type, long offset, long size, boolean owner) {
    this.storage = storage;
    this.type = type;
    this.offset = offset;
    this.size = size;
    this.owner = owner;
    int unit = storage.layout.bytes();
    covered = type == storage.layout ? size : Derived.reachOf(type, size) / unit;
    dataBytes = Math.multiplyExact(size, type.dataBytes());
    address = storage.address == 0 ? 0 : storage.address + offset * unit;
    needsStaging = address == 0 || storage.device != null;
    Buffer chunk = storage.chunkOf(offset);
    readOnly = chunk.isReadOnly();
    // Booleans on the heap, and a device's elements, have no NIO buffer to cut.
    inOneChunk = covered <= leftInChunk(0) && !storage.isOfHeapBooleans() && storage.device == null;
    viewLength = inOneChunk ? (int) covered : 0;
    int scale = chunk instanceof ByteBuffer ? unit : 1;
    view = inOneChunk ? Chunks.slice(chunk, positionInChunk(0) * scale, viewLength * scale) : chunk;
  }

  /** A whole array. Programs make one for each call, so it takes no more than it must. */
  private Span(Primitive layout, Object array, Buffer wrapped) {
    storage = new Storage(layout, array, wrapped, 0, null);
    type = layout;
    viewLength = wrapped.capacity();
    size = viewLength;
    covered = size;
    dataBytes = size * layout.bytes();
    offset = 0;
    address = 0;
    needsStaging = true;
    owner = true;
    readOnly = false;
    inOneChunk = true;
    view = wrapped;
  }

  Span(Storage storage, long size) {
    this(storage, storage.layout, 0, size, true);
  }

  /** New zeroed memory off the heap. */
  public static Span allocate(Layout layout, long size) {
    return new Span(new Storage(layout, size, Allocation.zeroed(bytesOf(layout, size))), size);
  }

  /** As {@link #allocate}, in pages that a GPU can reach. */
  public static Span allocateLocked(Layout layout, long size, PageLock pages) {
    return new Span(
        new Storage(layout, size, Allocation.locked(bytesOf(layout, size), pages)), size);
  }

  /** Takes over a device's memory. */
  public static Span onDevice(Layout layout, DeviceBlock block, long size) {
    return new Span(new Storage(layout, block), size);
  }

  /** Takes over a mapping that {@code Boot.mapAgain} has made. */
  public static Span ofMapping(Layout layout, long address, long size) {
    return new Span(
        new Storage(layout, size, Allocation.ofMapping(address, bytesOf(layout, size))), size);
  }

  /** Memory that is someone else's. It must be closed before that is freed. */
  public static Span borrow(Layout layout, long address, long size) {
    return new Span(new Storage(layout, size, address, null), size);
  }

  /** A heap array of those elements. */
  public static Span ofArray(Primitive layout, Object array) {
    Buffer view = Chunks.wrap(layout, Objects.requireNonNull(array, "The array is null"));
    return array instanceof boolean[] booleans
        ? new Span(new Storage(layout, array, view, 0, null), booleans.length)
        : new Span(layout, array, view);
  }

  /** Such arrays, one after the other. */
  public static Span ofRows(Primitive layout, Object[] arrays) {
    Rows rows = new Rows(arrays);
    return new Span(new Storage(layout, rows), rows.size());
  }

  /** The remaining elements. They are copied for MPI unless direct and in native byte order. */
  public static Span ofNio(Primitive layout, Buffer nio) {
    Buffer rest = Objects.requireNonNull(nio, "The NIO buffer is null").slice();
    boolean direct = rest.isDirect() && Chunks.isInNativeOrder(layout, nio);
    long address = direct ? DirectBuffers.addressOf(rest) : 0;
    Object arena = direct ? Arenas.of(rest) : null;
    if (arena != null && !Arenas.canHold()) {
      // It is copied like an array, and NIO checks that the arena is open.
      return new Span(new Storage(layout, null, rest, 0, null), rest.remaining());
    }
    return new Span(new Storage(layout, null, rest, address, arena), rest.remaining());
  }

  /** The bytes of so many elements; throws if no buffer can have that many. */
  public static long bytesOf(Layout layout, long size) {
    if (size < 0 || size > Long.MAX_VALUE / 2 / layout.bytes()) {
      throw new IllegalArgumentException("A buffer cannot have " + size + " elements");
    }
    return size * layout.bytes();
  }

  /** The span behind a buffer. */
  public static Span of(SpanHolder buffer) {
    return Objects.requireNonNull(buffer, "The buffer is null").span;
  }

  /** The elements' layout. */
  public Layout layout() {
    return storage.layout;
  }

  /** What {@link #size} counts: the layout, or a pattern over it. */
  public Type type() {
    return type;
  }

  /** Whether this picks only some of the elements that it covers. */
  public boolean isSelection() {
    return type != storage.layout;
  }

  /** The number of elements from the first that this has to the last. */
  public long covered() {
    return covered;
  }

  /** Whether this is a read-only NIO buffer. */
  public boolean isReadOnly() {
    return readOnly;
  }

  /** The number of elements, or of patterns. */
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

  /** Whether this has no address: it is on the heap, or in another byte order. */
  public boolean isOnHeap() {
    return address == 0;
  }

  /** Whether the host's native code needs a copy: this is on the heap, or on a device. */
  public boolean needsStaging() {
    return needsStaging;
  }

  /** The device's memory that this lies in, if it does. */
  public @Nullable DeviceBlock device() {
    return storage.device;
  }

  /** Whether a GPU can reach this: it lies on a device, or in locked pages. */
  public boolean isGpuAccessible() {
    return storage.device != null || storage.isLocked();
  }

  /** Whether the address is an arena's, and so valid only under a hold or a pin. */
  public boolean isInArena() {
    return storage.arena != null;
  }

  /** Whether this is open and writable, on the host, off the heap, and in no arena. */
  public boolean isPlain() {
    return !(needsStaging || readOnly || isInArena() || isClosed());
  }

  /** Whether this, or the buffer that it is a slice of, was closed. */
  public boolean isClosed() {
    return closed || storage.closed;
  }

  /** The NIO buffer that holds an element. Throws if this is closed. */
  public Buffer chunkAt(long index) {
    checkOpen();
    return inView(index) ? view : chunkBeyondView(index);
  }

  /** The position in {@link #chunkAt} of an element, counted in elements. */
  public int positionOf(long index) {
    return inView(index) ? Objects.checkIndex((int) index, viewLength) : positionInChunk(index);
  }

  /** An element of a span of booleans. */
  public boolean getBoolean(long index) {
    ByteBuffer chunk = (ByteBuffer) chunkAt(index);
    int position = positionOf(index);
    return storage.isOfHeapBooleans()
        ? storage.booleansOf(offset + index)[position]
        : chunk.get(position) != 0;
  }

  /** Sets an element of a span of booleans. */
  public void setBoolean(long index, boolean value) {
    ByteBuffer chunk = (ByteBuffer) chunkAt(index);
    if (storage.isOfHeapBooleans()) {
      storage.booleansOf(offset + index)[positionOf(index)] = value;
    } else {
      chunk.put(positionOf(index), (byte) (value ? 1 : 0));
    }
  }

  /** A part of this. */
  public Span slice(long from, long count) {
    checkOpen();
    Objects.checkFromIndexSize(from, count, size);
    long skipped = isSelection() ? from * type.extent() / layout().bytes() : from;
    // A pattern's extent may exceed its reach, so an empty slice could begin beyond the storage.
    return new Span(storage, type, offset + Math.min(skipped, covered), count, false);
  }

  /** A pattern, {@code count} times, over these elements. */
  public Span as(Type pattern, long count) {
    checkOpen();
    if (isSelection() || (pattern.element() != layout() && layout() != Primitive.BYTE)) {
      throw new IllegalArgumentException(
          "The datatype " + pattern + " does not fit the buffer " + this);
    }
    long slack = size * layout().bytes() - pattern.reach();
    if (count < 0
        || count > Long.MAX_VALUE / Math.max(1, pattern.dataBytes())
        || (count > 0
            && (slack < 0 || (pattern.extent() > 0 && count - 1 > slack / pattern.extent())))) {
      throw new IllegalArgumentException(
          count + " of " + pattern + " do not fit into the buffer " + this);
    }
    return new Span(storage, pattern, offset, count, false);
  }

  /** Whether the two may have an element in common. */
  public boolean overlaps(Span other) {
    if (isOnHeap() || other.isOnHeap()) {
      boolean hasRows = storage.rows != null || other.storage.rows != null;
      return (storage.array == other.storage.array || hasRows) && isOnHeap() && other.isOnHeap();
    }
    return address < other.address + other.covered * other.storage.layout.bytes()
        && other.address < address + covered * storage.layout.bytes();
  }

  /** Copies to the same places in a span of the same type that does not overlap. Gaps stay. */
  public void copyTo(Span target, long from, long count) {
    Copying.copy(this, target, from, count);
  }

  /** Forbids any thread to close the storage until {@link #release}. Throws if this is closed. */
  public void hold() {
    if (closed || !storage.hold()) {
      throw closedFailure();
    }
  }

  /** Ends a {@link #hold}. */
  public void release() {
    storage.release();
  }

  /** Forbids closing the storage while the changes do not add up to 0. */
  public void pin(int change, boolean contended) {
    storage.pin(change, contended);
    if (contended) {
      PINS.getAndAdd(this, change);
    } else {
      pins += change;
    }
  }

  /** Closes this, and the storage unless this is a slice. */
  public void close() {
    if ((int) PINS.getVolatile(this) > 0) {
      throw Storage.inUse();
    }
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
    DeviceBlock device = storage.device;
    return type + "[" + size + "]" + (device == null ? "" : " on GPU " + device.ordinal());
  }

  /** This whole allocation of bytes, with other elements. */
  Span reinterpret(Layout layout) {
    return new Span(storage.reinterpret(layout, size), size / layout.bytes());
  }

  Storage storage() {
    return storage;
  }

  boolean inOneChunk() {
    return inOneChunk;
  }

  Buffer view() {
    return view;
  }

  private IllegalStateException closedFailure() {
    return new IllegalStateException("The buffer " + this + " is closed");
  }

  private Buffer chunkBeyondView(long index) {
    if (storage.device != null) {
      throw storage.device.hostAccess(this);
    }
    return storage.chunkOf(offset + Objects.checkIndex(index, covered));
  }

  private boolean inView(long index) {
    return (int) index == index && inOneChunk;
  }

  private int positionInChunk(long index) {
    return storage.positionOf(offset + index);
  }

  long leftInChunk(long index) {
    return storage.leftInChunk(offset + index);
  }
}
