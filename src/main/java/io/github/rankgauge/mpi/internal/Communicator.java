package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.mpi.Codec;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.natives.Binding;
import java.util.Objects;
import java.util.Optional;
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
  private final int remoteSize;
  private final int peers;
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
  private volatile Codec codec = Codec.JAVA;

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
    remoteSize = Binding.commRemoteSize(handle);
    peers = remoteSize > 0 ? remoteSize : size;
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

  /** The one to the processes that have spawned this world, within a call. */
  public static Optional<Communicator> parent(Session session) {
    long handle = Binding.parentComm();
    return handle == 0
        ? Optional.empty()
        : Optional.of(new Communicator(session, handle, false).connected());
  }

  /** The communicator behind a {@code Comm}, which must have one group. */
  public static Communicator of(Comm comm) {
    return ((CommunicatorHolder) Objects.requireNonNull(comm, "The communicator is null"))
        .communicator.requireIntra();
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

  /** The number of ranks that a call can name: those of the other group, if there are two. */
  public int peers() {
    return peers;
  }

  /** Whether it has two groups. */
  public boolean isInter() {
    return remoteSize > 0;
  }

  /** Whether other code has made it, and will free it. */
  public boolean isForeign() {
    return foreign != null;
  }

  /** Returns this, or throws if it has two groups. */
  public Communicator requireIntra() {
    if (isInter()) {
      throw session.refusal("an intercommunicator cannot do this. Merge it first.");
    }
    return this;
  }

  /** Returns this, which reaches another world. */
  public Communicator connected() {
    session.noteConnection();
    return this;
  }

  /** What turns its objects into bytes. */
  public Codec codec() {
    return codec;
  }

  /** Sets that, also for those that are derived from this one later. */
  public void setCodec(Codec other) {
    codec = other;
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
    changeUsers(1);
    return this;
  }

  /** Within a call. */
  void release() {
    if (changeUsers(-1) == 0 && !freed.getAndSet(true)) {
      Binding.commFree(handle, own);
    }
  }

  /** Returns a rank of this communicator, or throws. */
  public int member(int other) {
    if (other < 0 || other >= peers) {
      throw session.refusal("there is no rank " + other + " among " + peers);
    }
    return other;
  }

  /** Returns a rank of this communicator or the absent peer, or throws. */
  public int peer(int other) {
    return other == Binding.NO_RANK ? other : member(other);
  }

  /** Returns what a collective takes as its root, or throws. */
  public int root(int root) {
    return isInter() && (root == Binding.ROOT || root == Binding.NO_RANK) ? root : member(root);
  }

  /** Whether such a root is this rank. */
  public boolean isRoot(int root) {
    return root == (isInter() ? Binding.ROOT : rank);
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
      throw session.refusal(
          "the color " + color + " is negative. An empty OptionalInt stands for MPI_UNDEFINED.");
    }
    return derive(own, out -> Binding.commSplit(handle(), color, key, own, out));
  }

  /** A copy whose messages never match this one's. */
  public Communicator duplicate() {
    return derive(out -> Binding.commDuplicate(handle(), out));
  }

  /** The ranks that share memory with this one. */
  public Communicator splitByNode() {
    requireIntra();
    return derive(own, out -> Binding.commSplitByNode(handle(), own, out));
  }

  /** The communicator that a call of the binding leaves at the address that it is given. */
  public Communicator derive(LongToIntFunction make) {
    return derive(false, make);
  }

  /** As {@link #derive}, for a call that may leave this rank out. */
  public Optional<Communicator> deriveIfMember(LongToIntFunction make) {
    return deriveIfMember(false, make);
  }

  /** Within a call, one that MPI has made from this one. */
  public Communicator adopt(long made) {
    return adopt(made, false);
  }

  private Communicator adopt(long made, boolean hidden) {
    Communicator derived = new Communicator(session, made, hidden);
    derived.codec = codec;
    return derived;
  }

  private Communicator derive(boolean hidden, LongToIntFunction make) {
    return deriveIfMember(hidden, make)
        .orElseThrow(() -> session.refusal("no rank of the other group takes part"));
  }

  private Optional<Communicator> deriveIfMember(boolean hidden, LongToIntFunction make) {
    try (Call call = call()) {
      call.check(make.applyAsInt(call.out()));
      return call.word(0) == 0 ? Optional.empty() : Optional.of(adopt(call.word(0), hidden));
    }
  }

  /** Frees it once all of its messages have arrived, and parts the two worlds. */
  public synchronized void disconnect() {
    try (Call call = session.enter()) {
      long own = handle();
      if (users.get() > 1) {
        throw session.misuse("another thread or a pending request uses the communicator");
      }
      closed = true;
      freed.set(true);
      call.check(Binding.disconnect(own));
    }
  }

  /** Whether closing it would free it. */
  public synchronized boolean isFreeable() {
    return !closed && freeable && !session.hasEnded();
  }

  /** Every rank's value, within a call. No profiler sees it. */
  public long[] share(long value) {
    long[] all = new long[peers];
    session.check(Binding.shareValue(handle(), value, all));
    return all;
  }

  /** Whether something holds on any rank, within a call. No profiler sees it. */
  public boolean onAnyRank(Call call, boolean holds) {
    call.check(Binding.largestValue(handle(), holds ? 1 : 0, call.out()));
    return holds || call.word(0) != 0;
  }

  /** Frees the communicator, unless it is predefined or another's, or MPI has ended. */
  @Override
  public synchronized void close() {
    if (!isFreeable()) {
      return;
    }
    try (Call call = call()) {
      closed = true;
      release();
    }
  }

  /** Every receive does this twice, and below {@code MULTIPLE} the session orders the threads. */
  private int changeUsers(int change) {
    if (session.isConcurrent()) {
      return users.addAndGet(change);
    }
    users.setPlain(users.getPlain() + change);
    return users.getPlain();
  }
}
