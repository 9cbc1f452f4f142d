package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Datatype;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.Type;
import io.github.rankgauge.memory.internal.TypeHolder;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.Texts;
import io.github.rankgauge.natives.Binding;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A buffer on each rank that the others reach with no part for its owner. Accesses happen within an
 * epoch: between two fences, under a lock, or between start and complete. An access is complete,
 * and its buffer free, only when the epoch ends or is flushed.
 *
 * <p>A window is not {@link AutoCloseable}. Freeing it waits for all ranks, so in a
 * try-with-resources an exception on one rank would hang the job instead of ending it.
 */
public final class Window extends WindowEpochs {
  private final Span memory;
  private final long[] sizes;

  private Window(Communicator comm, long window, Span memory, long[] sizes) {
    super(comm, window);
    this.memory = memory;
    this.sizes = sizes;
    memory.pin(1, true);
  }

  static Window over(Communicator comm, Buffer buffer, Map<String, String> hints) {
    byte[] texts = new Texts(comm.session()).add(hints).bytes();
    try (Call call = comm.call()) {
      Span memory = WindowAccess.exposable(call, buffer);
      long kind = Objects.hash(memory.layout().toString(), memory.layout().bytes());
      if (Arrays.stream(comm.share(kind)).anyMatch(other -> other != kind)) {
        throw call.refusal("the ranks' buffers differ in type");
      }
      long[] sizes = comm.share(memory.size());
      int unit = memory.layout().bytes();
      call.check(
          Binding.createWindow(
              memory.address(), memory.size() * unit, unit, texts, comm.handle(), call.out()));
      return new Window(comm, call.word(0), memory, sizes);
    }
  }

  /** The number of elements in a rank's buffer. */
  public long size(int rank) {
    return sizes[comm.member(rank)];
  }

  /** Copies a buffer into a rank's, from an index on. */
  public void put(Buffer data, int target, long index) {
    access.run(Binding.PUT, data, null, at(target, index, null), Op.REPLACE);
  }

  /** Copies a buffer into the elements that a pattern picks, repeated from an index on. */
  public void put(Buffer data, int target, long index, Datatype pattern) {
    access.run(Binding.PUT, data, null, at(target, index, TypeHolder.typeOf(pattern)), Op.REPLACE);
  }

  /** Fills a buffer from a rank's, from an index on. */
  public void get(Buffer data, int target, long index) {
    access.run(Binding.GET, data, null, at(target, index, null), Op.REPLACE);
  }

  /** Fills a buffer from the elements that a pattern picks, repeated from an index on. */
  public void get(Buffer data, int target, long index, Datatype pattern) {
    access.run(Binding.GET, data, null, at(target, index, TypeHolder.typeOf(pattern)), Op.REPLACE);
  }

  /** Combines a buffer into a rank's, each element atomically, by a predefined operator. */
  public void accumulate(Buffer data, int target, long index, Op op) {
    access.run(Binding.ACCUMULATE, data, null, at(target, index, null), op);
  }

  /** Combines a buffer into the elements that a pattern picks, repeated from an index on. */
  public void accumulate(Buffer data, int target, long index, Datatype pattern, Op op) {
    access.run(Binding.ACCUMULATE, data, null, at(target, index, TypeHolder.typeOf(pattern)), op);
  }

  /** Accumulates, and puts the old elements in {@code old}. {@link Op#NO_OP} only reads them. */
  public void getAndAccumulate(Buffer data, Buffer old, int target, long index, Op op) {
    access.run(Binding.GET_ACCUMULATE, data, old, at(target, index, null), op);
  }

  /** As {@link #getAndAccumulate(Buffer, Buffer, int, long, Op)}, for the elements of a pattern. */
  public void getAndAccumulate(
      Buffer data, Buffer old, int target, long index, Datatype pattern, Op op) {
    access.run(
        Binding.GET_ACCUMULATE, data, old, at(target, index, TypeHolder.typeOf(pattern)), op);
  }

  /** A put under a lock, whose request ends when the buffer is free. */
  public Request startPut(Buffer data, int target, long index) {
    return access.start(Binding.PUT, data, null, at(target, index, null), Op.REPLACE);
  }

  /** A get under a lock, whose request ends when the buffer is filled. */
  public Request startGet(Buffer data, int target, long index) {
    return access.start(Binding.GET, data, null, at(target, index, null), Op.REPLACE);
  }

  /** An accumulation under a lock, whose request ends when the buffer is free. */
  public Request startAccumulate(Buffer data, int target, long index, Op op) {
    return access.start(Binding.ACCUMULATE, data, null, at(target, index, null), op);
  }

  /** A {@code getAndAccumulate} under a lock, whose request ends when {@code old} is filled. */
  public Request startGetAndAccumulate(Buffer data, Buffer old, int target, long index, Op op) {
    return access.start(Binding.GET_ACCUMULATE, data, old, at(target, index, null), op);
  }

  /** Atomically combines a value into an int or a long, and returns the old one. Needs a lock. */
  public long fetchAndUpdate(int target, long index, long value, Op op) {
    return access.atomically(
        at(target, index, null), value, 0, Objects.requireNonNull(op, "The operator is null"));
  }

  /**
   * Atomically sets an int or a long if it is as expected, and returns the old one. Needs a lock.
   */
  public long compareAndSwap(int target, long index, long expected, long value) {
    return access.atomically(at(target, index, null), value, expected, null);
  }

  /** The same for buffers of one integer of any size, in any epoch, with which it ends. */
  public void compareAndSwap(Buffer expected, Buffer value, Buffer old, int target, long index) {
    access.compareAndSwap(expected, value, old, at(target, index, null));
  }

  @Override
  public String toString() {
    return "Window[" + memory + (handle.isOpen() ? "]" : ", freed]");
  }

  @Override
  void releaseMemory() {
    memory.pin(-1, true);
  }

  private WindowAccess.Target at(int rank, long index, @Nullable Type pattern) {
    return new WindowAccess.Target(rank, memory.layout(), size(rank), index, index, pattern);
  }
}
