package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.natives.Binding;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * An MPI communicator's handle and lifetime: the half of {@link Comm} that Rankgauge itself uses.
 */
public final class Communicator implements AutoCloseable {
  private final Session session;
  private final long handle;
  private final int rank;
  private final int size;
  private final boolean own;
  private final boolean freeable;
  private final @Nullable ForeignComm foreign;
  private final AtomicBoolean freed = new AtomicBoolean();

  /**
   * Its owner until it is closed, its non-blocking collectives, and, where threads may call at
   * once, their calls. Open MPI would free it under any of these.
   */
  private final AtomicInteger users = new AtomicInteger(1);

  private boolean closed;

  private Communicator(Session session, long handle, boolean own) {
    this(session, handle, own, true, null);
  }

  private Communicator(
      Session session, long handle, boolean own, boolean freeable, @Nullable ForeignComm foreign) {
    this.freeable = freeable;
    this.foreign = foreign;
    this.session = session;
    this.handle = handle;
    this.own = own;
    rank = Binding.commRank(handle);
    size = Binding.commSize(handle);
  }

  /** All ranks of the job. */
  public static Communicator world(Session session) {
    return new Communicator(session, Binding.world(), false, false, null);
  }

  /** This rank alone. */
  public static Communicator self(Session session) {
    return new Communicator(session, Binding.self(), false, false, null);
  }

  /** The very communicator that other code has, and will free. */
  public static Communicator sharing(Session session, ForeignComm foreign) {
    try (Call call = session.enter()) {
      if (!Binding.isIntraComm(foreign.handle())) {
        throw call.refusal("the communicator is null, has been freed, or is an intercommunicator");
      }
      return new Communicator(session, foreign.handle(), false, false, foreign);
    }
  }

  /** The communicator behind a {@code Comm}. */
  public static Communicator of(Comm comm) {
    return ((CommunicatorHolder) Objects.requireNonNull(comm, "The communicator is null"))
        .communicator;
  }

  /** The MPI that this belongs to. */
  public Session session() {
    return session;
  }

  /** MPI's handle; throws if this is closed. Valid within a {@link #call}. */
  public long handle() {
    if (closed || (foreign != null && foreign.handle() != handle)) {
      throw session.misuse("the communicator is closed");
    }
    return handle;
  }

  /** This process's rank. */
  public int rank() {
    return rank;
  }

  /** The number of ranks. */
  public int size() {
    return size;
  }

  /** Begins a call, after checking that MPI runs and that this thread may call it. */
  public Call call() {
    Call call = session.enter();
    if (session.isConcurrent()) {
      call.using = retain();
    }
    return call;
  }

  Communicator retain() {
    users.incrementAndGet();
    return this;
  }

  /** Within a call. */
  void release() {
    if (users.decrementAndGet() == 0 && !freed.getAndSet(true)) {
      Binding.commFree(handle, own);
    }
  }

  /** Returns a rank of this communicator, or throws. */
  public int member(int other) {
    if (other < 0 || other >= size) {
      throw session.refusal("there is no rank " + other + " among " + size);
    }
    return other;
  }

  /** Returns a rank of this communicator or the absent peer, or throws. */
  public int peer(int other) {
    return other == Binding.NO_RANK ? other : member(other);
  }

  /** As {@link #peer}, and lets the wildcard pass. */
  public int source(int other) {
    return other == Binding.ANY ? other : peer(other);
  }

  /** A copy whose making and freeing no profiler sees, for Rankgauge's own messages. */
  public Communicator privateCopy() {
    return derive(true, out -> Binding.commSplit(handle(), 0, rank, true, out));
  }

  /** The ranks that gave the same color, ordered by key. */
  public Communicator split(int color, int key) {
    if (color < 0) {
      throw session.refusal("the color " + color + " is negative");
    }
    return derive(own, out -> Binding.commSplit(handle(), color, key, own, out));
  }

  /** The ranks that share memory with this one. */
  public Communicator splitByNode() {
    return derive(own, out -> Binding.commSplitByNode(handle(), own, out));
  }

  /** The communicator that a call of the binding leaves at the address that it is given. */
  public Communicator derive(LongToIntFunction make) {
    return derive(false, make);
  }

  private Communicator derive(boolean hidden, LongToIntFunction make) {
    try (Call call = call()) {
      call.check(make.applyAsInt(call.out()));
      return new Communicator(session, call.word(0), hidden);
    }
  }

  /** Every rank's value, within a call. No profiler sees it. */
  public long[] share(long value) {
    long[] all = new long[size];
    session.check(Binding.shareValue(handle(), value, all));
    return all;
  }

  /** Whether something holds on any rank, within a call. No profiler sees it. */
  public boolean onAnyRank(Call call, boolean holds) {
    call.check(Binding.largestValue(handle(), holds ? 1 : 0, call.out()));
    return call.word(0) != 0;
  }

  /** Frees the communicator, unless it is predefined or another's, or MPI has ended. */
  @Override
  public synchronized void close() {
    if (closed || !freeable || session.hasEnded()) {
      return;
    }
    try (Call call = call()) {
      closed = true;
      release();
    }
  }
}
