package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.MemoryAccess;
import io.github.rankgauge.mpi.internal.PendingOperation;
import io.github.rankgauge.mpi.internal.Session;
import io.github.rankgauge.natives.Binding;
import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicBoolean;

/** A message that a matched probe has set aside. It can be received once. */
public final class Message {
  private final Session session;
  private final Envelope envelope;
  private final long handle;
  private final AtomicBoolean taken = new AtomicBoolean();

  Message(Session session, Envelope envelope, long handle) {
    this.session = session;
    this.envelope = envelope;
    this.handle = handle;
  }

  /** Its source, tag and length. */
  public Envelope envelope() {
    return envelope;
  }

  /** Receives it. If the buffer is too small, this throws and the message stays. */
  public Status receive(Buffer data) {
    try (Call call = session.enter()) {
      Span span = call.spanOf(data);
      Span staging = call.writable(span, MemoryAccess.DEVICES);
      long outcome =
          Binding.receiveMessage(
              staging.address(), span.size(), call.typeOf(span), take(call, span), call.out());
      Reference.reachabilityFence(span);
      return call.received(outcome, staging, span, envelope.source(), envelope.tag());
    }
  }

  /** Begins to receive it. */
  public Request startReceive(Buffer data) {
    try (Call call = session.enter()) {
      call.beginRequest(PendingOperation.Kind.ONCE);
      Span span = call.spanOf(data);
      Span staging = call.writable(span, MemoryAccess.DEVICES);
      call.expectMessage(staging, span, envelope.source());
      call.check(
          Binding.startReceiveMessage(
              staging.address(), span.size(), call.typeOf(span), take(call, span), call.out()));
      return new Request(call.endRequest());
    }
  }

  @Override
  public String toString() {
    return "Message[" + envelope + (taken.get() ? ", received]" : "]");
  }

  private long take(Call call, Span span) {
    if (envelope.bytes() > span.dataBytes()) {
      throw call.refusal(
          "the receive buffer " + span + " is too small for " + envelope.bytes() + " bytes");
    }
    if (taken.getAndSet(true)) {
      throw session.misuse("the message has been received already");
    }
    return handle;
  }
}
