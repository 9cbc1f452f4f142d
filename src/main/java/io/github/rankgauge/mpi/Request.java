package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Session;
import io.github.rankgauge.natives.Binding;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A transfer that has begun. Until it has been awaited its buffer cannot be closed, and stays
 * allocated even if the program drops both.
 */
public final class Request {
  private static final Set<Request> PENDING = ConcurrentHashMap.newKeySet();

  private final Session session;
  private final Span buffer;

  /** What MPI reads or writes: the buffer, or an off-heap stand-in for an array. */
  private final Span used;

  /** Known from the start for a send. */
  private @Nullable Status status;

  private long handle;
  private boolean pending;

  private Request(Session session, Span buffer, @Nullable Status status) {
    this.session = session;
    this.buffer = buffer;
    this.status = status;
    used = buffer.isOnHeap() ? Span.allocate(buffer.layout(), buffer.size()) : buffer;
  }

  /** {@code begin} makes the MPI call on the memory that it is given. */
  static Request ofSend(
      Session session, Call call, Span buffer, Status status, ToIntFunction<Span> begin) {
    Request request = new Request(session, buffer, status);
    Call.deliver(buffer, request.used, buffer.size());
    return request.start(call, begin);
  }

  static Request ofReceive(Session session, Call call, Span buffer, ToIntFunction<Span> begin) {
    return new Request(session, buffer, null).start(call, begin);
  }

  /** Waits until the transfer is complete. Awaiting it again returns the same status. */
  public synchronized Status await() {
    if (pending) {
      try (Call call = session.enter()) {
        complete(call);
      }
    }
    if (status == null) {
      throw new IllegalStateException(session.explain("this request has already failed"));
    }
    return status;
  }

  @Override
  public String toString() {
    return "Request[" + buffer + (PENDING.contains(this) ? ", pending]" : ", awaited]");
  }

  private synchronized Request start(Call call, ToIntFunction<Span> begin) {
    buffer.pin();
    PENDING.add(this);
    try {
      call.check(begin.applyAsInt(used));
      handle = call.word(0);
      pending = true;
      return this;
    } finally {
      if (!pending) {
        release();
      }
    }
  }

  private void complete(Call call) {
    Status ofSend = status;
    status = null;
    pending = false;
    try {
      long outcome = Binding.await(handle, call.out());
      if (ofSend == null) {
        status = call.status(outcome, buffer);
        Call.deliver(used, buffer, status.count());
      } else {
        call.checkOutcome(outcome);
        status = ofSend;
      }
    } finally {
      release();
    }
  }

  private void release() {
    PENDING.remove(this);
    buffer.unpin();
    if (used != buffer) {
      used.close();
    }
  }
}
