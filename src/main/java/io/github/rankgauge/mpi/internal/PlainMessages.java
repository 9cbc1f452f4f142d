package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.natives.Binding;
import org.jspecify.annotations.Nullable;

/**
 * Starts the usual message, whose buffer MPI uses as it is. In a stream of small ones, the general
 * way through {@link Call} takes as long as MPI does.
 */
public final class PlainMessages {
  private PlainMessages() {}

  /** These pin a buffer after the start, so no other thread may be in MPI meanwhile. */
  public static boolean accepts(Communicator comm, @Nullable Buffer data) {
    return data != null && Span.of(data).isPlain() && !comm.session().isConcurrent();
  }

  /** For a span that is accepted. */
  public static PendingOperation startSend(Communicator comm, Span span, int to, int tag) {
    try (Call call = comm.call()) {
      PendingOperation send = prepare(call);
      long handle =
          Binding.startSend(
              span.address(),
              span.size(),
              call.typeOf(span),
              comm.peer(to),
              call.tag(tag),
              comm.handle(),
              call.out());
      return begin(call, send, span, handle).reporting(call.status(comm.rank(), tag, span.size()));
    }
  }

  /** For a span that is accepted. */
  public static PendingOperation startReceive(Communicator comm, Span span, int from, int tag) {
    try (Call call = comm.call()) {
      PendingOperation receive = prepare(call);
      receive.expectMessage(call, span, span, comm.source(from), call.tagOrAny(tag));
      long handle =
          Binding.startReceive(
              span.address(), span.size(), call.typeOf(span), from, tag, comm.handle(), call.out());
      begin(call, receive, span, handle);
      // See Call.beginRequestOn.
      receive.using = comm.retain();
      return receive;
    }
  }

  private static PendingOperation prepare(Call call) {
    call.session.requests().reapIfMany(call);
    return new PendingOperation(call.session, PendingOperation.Kind.ONCE);
  }

  private static PendingOperation begin(
      Call call, PendingOperation request, Span span, long handle) {
    if (handle == 0) {
      request.unreported = true;
    } else if (handle == Binding.NOT_STARTED) {
      call.check((int) call.word(0));
    } else {
      request.pin(span, call.session);
      request.begin(handle);
    }
    return request;
  }
}
