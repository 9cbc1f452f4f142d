package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.internal.VarHandles;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.ErrorClass;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.Status;
import io.github.rankgauge.natives.Binding;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An operation that outlasts its call: MPI's request, its state, and its result. */
public final class PendingOperation extends OperationResources {
  static final int FREE = 0;
  static final int BY_PROGRAM = 1;
  static final int BY_REAPER = 2;

  private static final VarHandle CLAIM = VarHandles.of(MethodHandles.lookup(), "claim", int.class);
  private static final Status EMPTY = new Status(Binding.NO_RANK, Binding.ANY, 0);

  /** What kind of operation it is. */
  public enum Kind {
    /** It begins at once, and ends once. */
    ONCE,
    /** It waits to be started, any number of times. */
    PERSISTENT,
    /** A window's access, which has no request and ends with its epoch. */
    ACCESS
  }

  final Session session;

  /** Its place among the session's active requests. */
  int slot;

  /** The next of the requests that one call has claimed. */
  @Nullable PendingOperation nextInCall;

  @Nullable Communicator using;

  /** 0 once MPI has freed the request. */
  long handle;

  /** Whether MPI is working on it. */
  boolean active;

  /** Whether the program has yet to learn that it has ended. */
  boolean unreported;

  /** For a file. */
  long bytesToWrite;

  private final Kind kind;
  private int claim;
  private boolean cancelling;
  private boolean cancelled;

  /** MPICH leaves the status of such a receive unset. */
  private boolean empty;

  private boolean readsFile;

  /** Whether {@link #status} is that of a message which fills the buffer, and needs no copy. */
  private boolean presumesStatus;

  private Status status = EMPTY;
  private @Nullable RuntimeException failure;
  private @Nullable Span staging;
  private @Nullable Span destination;

  PendingOperation(Session session, Kind kind) {
    this.session = session;
    this.kind = kind;
  }

  /** One that has ended within the call that began it. */
  public static PendingOperation ended(Session session, Status status) {
    PendingOperation ended = new PendingOperation(session, Kind.ONCE).reporting(status);
    ended.unreported = true;
    return ended;
  }

  /** The MPI that this belongs to. */
  public Session session() {
    return session;
  }

  /** Sets the status that a send will report. */
  public PendingOperation reporting(Status ofSend) {
    status = ofSend;
    return this;
  }

  /** Whether the program has started it, and has not yet learned that it has ended. */
  public boolean isUnreported() {
    return unreported;
  }

  /** Whether MPI is working on it. */
  public boolean isActive() {
    return active;
  }

  /** Whether it has ended with an error. */
  public boolean hasFailed() {
    return failure != null;
  }

  /** Whether its latest receive was cancelled. */
  public boolean wasCancelled() {
    return cancelled;
  }

  /** The result of an operation that has ended; throws if it has failed. */
  public Status report() {
    while (session.isConcurrent() && (int) CLAIM.getAcquire(this) == BY_REAPER) {
      LockSupport.parkNanos(1000);
    }
    unreported = false;
    if (failure != null) {
      throw failure;
    }
    return status;
  }

  /** Waits until it has ended. */
  public Status await() {
    if (!unreported) {
      return report();
    }
    try (Call call = session.enter()) {
      claim();
      try {
        if (active) {
          end(call, Binding.await(handle, call.out()), 0);
        }
        return report();
      } finally {
        unclaim();
      }
    }
  }

  /** Asks MPI to give up a receive. */
  public void cancel() {
    whileClaimed(
        call -> {
          if (destination == null || readsFile) {
            throw session.misuse("only a receive can be cancelled");
          }
          if (active && !cancelling && !empty) {
            cancelling = true;
            call.check(Binding.cancelRequest(handle));
          }
        });
  }

  /** Frees a persistent request. */
  public void free() {
    if (handle == 0 || session.hasEnded()) {
      return;
    }
    whileClaimed(
        call -> {
          if (active) {
            throw session.misuse("the request is pending. Await it first.");
          }
          if (handle != 0) {
            call.check(Binding.freeRequest(handle));
            handle = 0;
            releaseCommunicator();
            release();
          }
        });
  }

  /** Ends a window's access. */
  public void endAccess() {
    try {
      finish();
    } finally {
      changePins(-1, session);
      release();
    }
  }

  /** Throws unless a persistent request can start. */
  void checkStartable(Call call) {
    if (unreported || handle == 0) {
      throw session.misuse(
          unreported
              ? "the request has not been awaited since its last start"
              : "the request is closed, or has failed");
    }
    checkOpen(call);
  }

  void expectMessage(Call call, Span through, Span into, int from, int tag) {
    empty = from == Binding.NO_RANK;
    staging = through;
    destination = into;
    presumesStatus = through == into && (from | tag) >= 0;
    if (presumesStatus) {
      status = call.status(from, tag, into.size());
    }
  }

  void expectFileData(Span through, Span into) {
    staging = through;
    destination = into;
    readsFile = true;
  }

  boolean isPersistent() {
    return kind == Kind.PERSISTENT;
  }

  /** MPI's handle of a request that has been started; throws for any other. */
  public long activeHandle() {
    if (!active) {
      throw session.misuse("the request has not been started, or has ended");
    }
    return handle;
  }

  void begin(long request) {
    handle = request;
    if (kind == Kind.ONCE) {
      activate();
    } else if (kind == Kind.PERSISTENT) {
      changePins(-1, session);
    }
  }

  /** Takes the result from the row of words that begins at {@code row}. It never throws. */
  void end(Call call, long outcome, int row) {
    active = false;
    handle = kind == Kind.ONCE ? 0 : call.word(row + Binding.ROW_HANDLE);
    boolean isUsual =
        destination == null
            ? outcome >= bytesToWrite && !hasExtras()
            : presumesStatus && outcome == destination.dataBytes() && !cancelling;
    if (!isUsual) {
      takeResult(call, outcome, row);
    }
    session.requests().remove(this);
    changePins(-1, session);
    // MPI may also free a persistent request that has failed.
    if (handle == 0) {
      releaseCommunicator();
      release();
    }
  }

  /** MPI frees a request when it ends, so only one call at a time may hold its handle. */
  void claim() {
    int holder;
    // The reaper only tests, so it soon lets go.
    while ((holder = tryClaim(BY_PROGRAM)) == BY_REAPER) {
      LockSupport.parkNanos(1000);
    }
    if (holder != FREE) {
      throw session.misuse("the request is given twice, or another thread is waiting for it");
    }
  }

  /** Returns who held it before; only {@link #FREE} means success. */
  int tryClaim(int claimant) {
    if (session.isConcurrent()) {
      return (int) CLAIM.compareAndExchange(this, FREE, claimant);
    }
    int holder = claim;
    claim = holder == FREE ? claimant : holder;
    return holder;
  }

  void unclaim() {
    if (session.isConcurrent()) {
      CLAIM.setRelease(this, FREE);
    } else {
      claim = FREE;
    }
  }

  /** Ends the claim, and returns the call's next request. */
  @Nullable PendingOperation leaveCall() {
    PendingOperation following = nextInCall;
    nextInCall = null;
    unclaim();
    return following;
  }

  void releaseCommunicator() {
    if (using != null) {
      using.release();
      using = null;
    }
  }

  void activate() {
    active = true;
    unreported = true;
    cancelling = false;
    failure = null;
    session.requests().add(this);
  }

  private void whileClaimed(Consumer<Call> action) {
    try (Call call = session.enter()) {
      claim();
      try {
        action.accept(call);
      } finally {
        unclaim();
      }
    }
  }

  private void takeResult(Call call, long outcome, int row) {
    presumesStatus = false;
    cancelled = cancelling && call.word(row + Binding.ROW_CANCELLED) != 0;
    try {
      if (cancelled || empty) {
        status = EMPTY;
      } else if (destination != null && readsFile) {
        long whole = outcome - Math.max(outcome, 0) % Math.max(1, destination.type().dataBytes());
        status =
            call.received(
                whole, Objects.requireNonNull(staging), destination, Binding.NO_RANK, Binding.ANY);
      } else if (destination != null) {
        int source = (int) call.word(row + Binding.ROW_SOURCE);
        int tag = (int) call.word(row + Binding.ROW_TAG);
        status = call.received(outcome, Objects.requireNonNull(staging), destination, source, tag);
      } else {
        // Only the error means anything in the outcome of a send or a collective.
        call.checkOutcome(outcome);
        if (outcome < bytesToWrite) {
          throw new MpiException(
              session.explain("only %d of %d bytes were written".formatted(outcome, bytesToWrite)),
              ErrorClass.IO);
        }
        finish();
      }
    } catch (RuntimeException thrown) {
      failure = thrown;
    }
  }
}
