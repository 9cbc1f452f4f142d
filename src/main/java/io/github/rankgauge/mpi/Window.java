package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.MemoryAccess;
import io.github.rankgauge.mpi.internal.PendingOperation;
import io.github.rankgauge.natives.Binding;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A buffer on each rank that the others reach with no part for its owner. Accesses happen within an
 * epoch: between two fences, or under a lock. An access is complete, and its buffer free, only when
 * the epoch ends or is flushed.
 *
 * <p>A window is not {@link AutoCloseable}. Freeing it waits for all ranks, so in a
 * try-with-resources an exception on one rank would hang the job instead of ending it.
 */
public final class Window {
  private static final int ALL = -1;

  /** MPI uses a window's memory until it is freed, whether or not the program keeps it. */
  private static final Set<Window> OPEN = ConcurrentHashMap.newKeySet();

  private final Communicator comm;
  private final Span memory;
  private final long[] sizes;
  private final long handle;
  private final Epochs epochs;
  private final ReadWriteLock lifetime = new ReentrantReadWriteLock();

  Window(Communicator comm, Buffer buffer) {
    this.comm = comm;
    epochs = new Epochs(comm.session(), comm.size());
    try (Call call = comm.call()) {
      memory = call.spanOf(buffer);
      if (memory.needsStaging() || memory.isSelection() || memory.isReadOnly()) {
        throw call.refusal(
            "a window needs a whole, writable buffer off the heap, in the host's memory");
      }
      long kind = Objects.hash(memory.layout().toString(), memory.layout().bytes());
      if (Arrays.stream(comm.share(kind)).anyMatch(other -> other != kind)) {
        throw call.refusal("the ranks' buffers differ in type");
      }
      sizes = comm.share(memory.size());
      int unit = memory.layout().bytes();
      call.check(
          Binding.createWindow(
              memory.address(), memory.size() * unit, unit, comm.handle(), call.out()));
      handle = call.word(0);
      memory.pin(1, true);
      OPEN.add(this);
    }
  }

  /** The number of elements in a rank's buffer. */
  public long size(int rank) {
    return sizes[comm.member(rank)];
  }

  /** Copies a buffer into a rank's, from an index on. */
  public void put(Buffer data, int target, long index) {
    access(Binding.PUT, data, target, index, Op.REPLACE);
  }

  /** Fills a buffer from a rank's, from an index on. */
  public void get(Buffer data, int target, long index) {
    access(Binding.GET, data, target, index, Op.REPLACE);
  }

  /** Combines a buffer into a rank's, each element atomically, by a predefined operator. */
  public void accumulate(Buffer data, int target, long index, Op op) {
    access(Binding.ACCUMULATE, data, target, index, op);
  }

  /**
   * Atomically combines a value into a rank's int or long, and returns the old one. Needs a lock.
   */
  public long fetchAndUpdate(int target, long index, long value, Op op) {
    return atomically(target, index, value, 0, Objects.requireNonNull(op));
  }

  /**
   * Atomically sets a rank's int or long if it is as expected, and returns the old one. Needs a
   * lock.
   */
  public long compareAndSwap(int target, long index, long expected, long value) {
    return atomically(target, index, value, expected, null);
  }

  /** Completes all ranks' accesses, and begins the next epoch. Collective. */
  public void fence() {
    synchronize(Binding.FENCE, ALL);
  }

  /** Begins an epoch in which no other rank reaches the target. */
  public void lock(int target) {
    synchronize(Binding.LOCK, comm.member(target));
  }

  /** Begins an epoch at the target, beside other ranks that share the lock. */
  public void lockShared(int target) {
    synchronize(Binding.LOCK_SHARED, comm.member(target));
  }

  /** Takes a shared lock on every rank. */
  public void lockAll() {
    synchronize(Binding.LOCK_ALL, ALL);
  }

  /** Completes the accesses to the target, and ends the epoch. */
  public void unlock(int target) {
    synchronize(Binding.UNLOCK, comm.member(target));
  }

  /** Completes all accesses, and ends the epoch of {@link #lockAll}. */
  public void unlockAll() {
    synchronize(Binding.UNLOCK_ALL, ALL);
  }

  /** Completes the accesses to the target, and keeps the lock. */
  public void flush(int target) {
    synchronize(Binding.FLUSH, comm.member(target));
  }

  /** Completes all accesses, and keeps the locks. */
  public void flushAll() {
    synchronize(Binding.FLUSH_ALL, ALL);
  }

  /**
   * Frees the window, after which its buffer may be closed. Collective; a second time does nothing.
   */
  public void free() {
    if (!OPEN.contains(this)) {
      return;
    }
    try (Call call = comm.call()) {
      if (!lifetime.writeLock().tryLock()) {
        throw comm.session().misuse("another thread is using the window");
      }
      try {
        epochs.checkNoEpochOpen();
        if (OPEN.contains(this)) {
          call.check(Binding.freeWindow(handle));
          OPEN.remove(this);
          memory.pin(-1, true);
        }
      } finally {
        lifetime.writeLock().unlock();
      }
    }
  }

  @Override
  public String toString() {
    return "Window[" + memory + (OPEN.contains(this) ? "]" : ", freed]");
  }

  private void access(int how, Buffer data, int target, long index, Op op) {
    whileOpen(
        call -> {
          call.beginRequest(PendingOperation.Kind.ACCESS);
          Span span = call.spanOf(data);
          Exchange.checkSameElements(call, span, memory);
          long count = span.dataBytes() / memory.layout().dataBytes();
          checkRange(call, target, index, count);
          epochs.checkAccess(target, false);
          long type = call.typeOf(memory);
          long operator = how == Binding.ACCUMULATE ? op.handleForWindow(memory.layout(), call) : 0;
          Span used =
              how == Binding.GET
                  ? call.writable(span, MemoryAccess.HOST)
                  : call.readable(span, MemoryAccess.HOST);
          call.check(
              Binding.access(
                  how,
                  used.address(),
                  span.size(),
                  call.typeOf(span),
                  target,
                  index,
                  count,
                  type,
                  operator,
                  handle));
          call.deliver(how == Binding.GET ? used : span, span, 0, span.size());
          epochs.add(target, call.endRequest());
          return 0;
        });
  }

  private long atomically(int target, long index, long value, long expected, @Nullable Op op) {
    return whileOpen(
        call -> {
          boolean wide = memory.layout() == Primitive.LONG;
          if (!wide
              && (memory.layout() != Primitive.INT
                  || (int) value != value
                  || (int) expected != expected)) {
            throw call.refusal(
                "the values are not of the window's type, or that is not int or long");
          }
          checkRange(call, target, index, 1);
          epochs.checkAccess(target, true);
          long type = call.typeOf(memory);
          long operator = op == null ? 0 : op.handleForWindow(memory.layout(), call);
          // An int lies at the start of its word, since all supported processors are little-endian.
          call.words().putLong(Long.BYTES, value).putLong(2 * Long.BYTES, expected);
          call.check(Binding.fetchAndUpdate(call.out(), type, target, index, operator, handle));
          call.check(Binding.synchronize(Binding.FLUSH, target, handle));
          return wide ? call.word(0) : (int) call.word(0);
        });
  }

  private void synchronize(int how, int target) {
    whileOpen(
        call -> {
          List<PendingOperation> ending = epochs.change(how, target);
          int code = Binding.synchronize(how, target, handle);
          if (code != 0) {
            // MPI may still be using their buffers.
            ending.forEach(access -> epochs.add(ALL, access));
          }
          call.check(code);
          ending.forEach(PendingOperation::endAccess);
          return 0;
        });
  }

  private long whileOpen(ToLongFunction<Call> action) {
    lifetime.readLock().lock();
    try (Call call = comm.call()) {
      if (!OPEN.contains(this)) {
        throw comm.session().misuse("the window has been freed");
      }
      return action.applyAsLong(call);
    } finally {
      lifetime.readLock().unlock();
    }
  }

  private void checkRange(Call call, int target, long index, long count) {
    if (index < 0 || index > size(target) - count) {
      throw call.refusal(
          "%d elements from %d on are not among rank %d's %d"
              .formatted(count, index, target, size(target)));
    }
  }
}
