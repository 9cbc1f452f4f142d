package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.internal.Internals;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.natives.Binding;
import java.lang.invoke.VarHandle;
import java.util.Objects;

/**
 * An MPI communicator's handle and lifetime: the half of {@link Comm} that Rankgauge itself uses.
 */
public final class Communicator implements AutoCloseable {
  private static final VarHandle OF_COMM = Internals.field(Comm.class, "core", Communicator.class);

  private final Session session;
  private final long handle;
  private final int rank;
  private final int size;
  private final boolean own;
  private boolean closed;

  private Communicator(Session session, long handle, boolean own) {
    this.session = session;
    this.handle = handle;
    this.own = own;
    rank = Binding.commRank(handle);
    size = Binding.commSize(handle);
  }

  /** All ranks of the job. */
  public static Communicator world(Session session) {
    return new Communicator(session, Binding.world(), false);
  }

  /** The communicator behind a {@code Comm}. */
  public static Communicator of(Comm comm) {
    return (Communicator) OF_COMM.get(Objects.requireNonNull(comm, "The communicator is null"));
  }

  /** The MPI that this belongs to. */
  public Session session() {
    return session;
  }

  /** MPI's handle; throws if this is closed. Valid within a {@link #call}. */
  public long handle() {
    if (closed) {
      throw new IllegalStateException(session.explain("the communicator is closed"));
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

  /** Passes the gate. */
  public Call call() {
    return session.enter();
  }

  /** Returns a rank of this communicator, or throws. */
  public int member(int other) {
    if (other < 0 || other >= size) {
      throw new IllegalArgumentException(
          session.explain("there is no rank " + other + " among " + size));
    }
    return other;
  }

  /** A copy whose making and freeing no profiler sees, for Rankgauge's own messages. */
  public Communicator privateCopy() {
    return split(0, rank, true);
  }

  /** The ranks that gave the same color, ordered by key. */
  public Communicator split(int color, int key) {
    return split(color, key, own);
  }

  private Communicator split(int color, int key, boolean hidden) {
    try (Call call = call()) {
      if (color < 0) {
        throw call.refusal("the color " + color + " is negative");
      }
      call.check(Binding.commSplit(handle(), color, key, hidden, call.out()));
      return new Communicator(session, call.word(0), hidden);
    }
  }

  /** The ranks that share memory with this one. */
  public Communicator splitByNode() {
    try (Call call = call()) {
      call.check(Binding.commSplitByNode(handle(), own, call.out()));
      return new Communicator(session, call.word(0), own);
    }
  }

  /** The same ranks, with messages of their own. */
  public Communicator duplicate() {
    try (Call call = call()) {
      call.check(Binding.commDuplicate(handle(), call.out()));
      return new Communicator(session, call.word(0), false);
    }
  }

  /** Frees the communicator, unless it is the world or MPI has ended. */
  @Override
  public synchronized void close() {
    if (closed || session.hasEnded() || handle == Binding.world()) {
      return;
    }
    try (Call call = call()) {
      closed = true;
      call.check(Binding.commFree(handle, own));
    }
  }
}
