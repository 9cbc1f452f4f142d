package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Datatype;
import io.github.rankgauge.memory.internal.Layout;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.Type;
import io.github.rankgauge.memory.internal.TypeHolder;
import io.github.rankgauge.memory.internal.Views;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.Texts;
import io.github.rankgauge.natives.Binding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * As a {@link Window}, but each rank attaches and detaches buffers alone, and sends the {@link
 * Attachment} to those that are to reach one.
 */
public final class DynamicWindow extends WindowEpochs {
  /** The same on all ranks. */
  private final long id;

  private final TreeMap<Long, Span> attached = new TreeMap<>();

  /** Another rank may still hold the attachment, and not every library checks an address. */
  private final List<Object> keepingMapped = new ArrayList<>();

  private final List<Span> detachedInArenas = new ArrayList<>();

  private DynamicWindow(Communicator comm, long window, long id) {
    super(comm, window);
    this.id = id;
  }

  static DynamicWindow over(Communicator comm) {
    try (Call call = comm.call()) {
      long id = comm.share(ThreadLocalRandom.current().nextLong())[0];
      call.check(
          Binding.createWindow(
              0, 0, 0, new Texts(comm.session()).add().bytes(), comm.handle(), call.out()));
      return new DynamicWindow(comm, call.word(0), id);
    }
  }

  /** Opens an off-heap buffer to the other ranks. It cannot be closed until it is detached. */
  public synchronized Attachment attach(Buffer buffer) {
    return handle.use(
        call -> {
          Span memory = WindowAccess.exposable(call, buffer);
          long bytes = memory.size() * memory.layout().bytes();
          Map.Entry<Long, Span> before = attached.lowerEntry(memory.address() + bytes);
          if (bytes == 0 || (before != null && before.getValue().overlaps(memory))) {
            throw call.refusal(
                "the buffer " + memory + " is empty, or overlaps one that is attached");
          }
          call.check(Binding.attachToWindow(true, memory.address(), bytes, handle.value));
          memory.pin(1, true);
          attached.put(memory.address(), memory);
          return new Attachment(id, comm.rank(), memory);
        });
  }

  /** Ends one of this rank's attachments. Its addresses stay mapped until the window is freed. */
  public synchronized void detach(Attachment own) {
    handle.run(
        call -> {
          Span memory = checked(own).rank() == comm.rank() ? attached.get(own.address) : null;
          if (memory == null) {
            throw call.refusal(own + " is another rank's, or is detached already");
          }
          call.check(Binding.attachToWindow(false, own.address, 0, handle.value));
          attached.remove(own.address);
          if (memory.isInArena()) {
            detachedInArenas.add(memory);
          } else {
            keepingMapped.add(Views.keeperOf(memory));
            memory.pin(-1, true);
          }
        });
  }

  /** Copies a buffer into an attached one, from an index on. */
  public void put(Buffer data, Attachment target, long index) {
    access.run(Binding.PUT, data, null, at(target, index, null), Op.REPLACE);
  }

  /** Copies a buffer into the elements that a pattern picks, repeated from an index on. */
  public void put(Buffer data, Attachment target, long index, Datatype pattern) {
    access.run(Binding.PUT, data, null, at(target, index, TypeHolder.typeOf(pattern)), Op.REPLACE);
  }

  /** Fills a buffer from an attached one, from an index on. */
  public void get(Buffer data, Attachment target, long index) {
    access.run(Binding.GET, data, null, at(target, index, null), Op.REPLACE);
  }

  /** Fills a buffer from the elements that a pattern picks, repeated from an index on. */
  public void get(Buffer data, Attachment target, long index, Datatype pattern) {
    access.run(Binding.GET, data, null, at(target, index, TypeHolder.typeOf(pattern)), Op.REPLACE);
  }

  /** Combines a buffer into an attached one, each element atomically, by a predefined operator. */
  public void accumulate(Buffer data, Attachment target, long index, Op op) {
    access.run(Binding.ACCUMULATE, data, null, at(target, index, null), op);
  }

  /** Combines a buffer into the elements that a pattern picks, repeated from an index on. */
  public void accumulate(Buffer data, Attachment target, long index, Datatype pattern, Op op) {
    access.run(Binding.ACCUMULATE, data, null, at(target, index, TypeHolder.typeOf(pattern)), op);
  }

  /** Accumulates, and puts the old elements in {@code old}. {@link Op#NO_OP} only reads them. */
  public void getAndAccumulate(Buffer data, Buffer old, Attachment target, long index, Op op) {
    access.run(Binding.GET_ACCUMULATE, data, old, at(target, index, null), op);
  }

  /** A put under a lock, whose request ends when the buffer is free. */
  public Request startPut(Buffer data, Attachment target, long index) {
    return access.start(Binding.PUT, data, null, at(target, index, null), Op.REPLACE);
  }

  /** A get under a lock, whose request ends when the buffer is filled. */
  public Request startGet(Buffer data, Attachment target, long index) {
    return access.start(Binding.GET, data, null, at(target, index, null), Op.REPLACE);
  }

  /** An accumulation under a lock, whose request ends when the buffer is free. */
  public Request startAccumulate(Buffer data, Attachment target, long index, Op op) {
    return access.start(Binding.ACCUMULATE, data, null, at(target, index, null), op);
  }

  /** A {@link #getAndAccumulate} under a lock, whose request ends when {@code old} is filled. */
  public Request startGetAndAccumulate(
      Buffer data, Buffer old, Attachment target, long index, Op op) {
    return access.start(Binding.GET_ACCUMULATE, data, old, at(target, index, null), op);
  }

  /** Atomically combines a value into an int or a long, and returns the old one. Needs a lock. */
  public long fetchAndUpdate(Attachment target, long index, long value, Op op) {
    return access.atomically(
        at(target, index, null), value, 0, Objects.requireNonNull(op, "The operator is null"));
  }

  /**
   * Atomically sets an int or a long if it is as expected, and returns the old one. Needs a lock.
   */
  public long compareAndSwap(Attachment target, long index, long expected, long value) {
    return access.atomically(at(target, index, null), value, expected, null);
  }

  @Override
  public String toString() {
    return handle.isOpen() ? "DynamicWindow" : "DynamicWindow[freed]";
  }

  @Override
  void releaseMemory() {
    attached.values().forEach(memory -> memory.pin(-1, true));
    detachedInArenas.forEach(memory -> memory.pin(-1, true));
    keepingMapped.clear();
  }

  private Attachment checked(@Nullable Attachment attachment) {
    if (attachment == null) {
      throw new NullPointerException(comm.session().explain("the attachment is null"));
    } else if (attachment.window != id) {
      throw comm.session().refusal(attachment + " belongs to another window");
    }
    return attachment;
  }

  private WindowAccess.Target at(Attachment target, long index, @Nullable Type pattern) {
    Layout layout = checked(target).layout();
    return new WindowAccess.Target(
        target.rank(),
        layout,
        target.size(),
        index,
        target.address + index * layout.bytes(),
        pattern);
  }
}
