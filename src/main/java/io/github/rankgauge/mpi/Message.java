package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.MemoryAccess;
import io.github.rankgauge.mpi.internal.PendingOperation;
import io.github.rankgauge.mpi.internal.Session;
import io.github.rankgauge.natives.Binding;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A message that a matched probe has set aside. It can be received once. */
public final class Message {
  private final Session session;
  private final Codec codec;
  private final Envelope envelope;
  private final long handle;
  private final AtomicBoolean taken = new AtomicBoolean();

  Message(Communicator comm, Envelope envelope, long handle) {
    session = comm.session();
    codec = comm.codec();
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

  /**
   * Receives it as the object that {@link Comm#sendObject} has sent; see {@link
   * Comm#receiveObject}.
   */
  public <T> T receiveObject(Class<T> type) {
    Objects.requireNonNull(type, "The type is null");
    return receiveOutcome(null).as(type);
  }

  /** An array is read into the spare one, if that has its shape. */
  Outcome receiveOutcome(@Nullable Object spare) {
    try (MessageBytes memory = MessageBytes.take(envelope.bytes())) {
      Span bytes = memory.span();
      try (Call call = session.enter()) {
        call.checkOutcome(
            Binding.receiveMessage(
                bytes.address(), envelope.bytes(), call.typeOf(bytes), take(call, bytes), 0));
      }
      return EncodedObject.read(
          bytes, 0, envelope.bytes(), envelope.source(), codec, session, spare);
    }
  }

  /** Begins to receive it. */
  public Request startReceive(Buffer data) {
    try (Call call = session.enter()) {
      call.beginRequest(PendingOperation.Kind.ONCE);
      Span span = call.spanOf(data);
      Span staging = call.writable(span, MemoryAccess.DEVICES);
      call.expectMessage(staging, span, envelope.source(), Binding.ANY);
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
