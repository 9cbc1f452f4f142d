package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.CommunicatorHolder;
import io.github.rankgauge.mpi.internal.MemoryAccess;
import io.github.rankgauge.mpi.internal.PendingOperation;
import io.github.rankgauge.mpi.internal.PlainMessages;
import io.github.rankgauge.natives.Binding;
import java.lang.ref.Reference;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The part of {@link Comm} that passes messages between two ranks. */
abstract sealed class PointToPointCalls extends CommunicatorHolder permits ReductionCalls {
  final Communicator core;

  PointToPointCalls(Communicator core) {
    super(core);
    this.core = core;
  }

  /** Sends a buffer, and returns when it may be changed again. */
  public void send(Buffer data, int to, int tag) {
    if (core.session().isInteractive()) {
      startSend(data, to, tag).await();
      return;
    }
    try (Call call = core.call()) {
      Span span = call.spanOf(data);
      Span sent = call.readable(span, MemoryAccess.DEVICES);
      long type = call.typeOf(span);
      call.check(
          Binding.send(
              sent.address(), span.size(), type, core.peer(to), call.tag(tag), core.handle()),
          span);
    }
  }

  /** Sends a buffer, and returns only when the peer has begun to receive it. */
  public void sendSynchronous(Buffer data, int to, int tag) {
    sendInMode(Binding.SYNCHRONOUS, data, to, tag);
  }

  /** Copies a buffer into the room of {@link Mpi#attachBuffer}, and so never waits for the peer. */
  public void sendBuffered(Buffer data, int to, int tag) {
    sendInMode(Binding.BUFFERED, data, to, tag);
  }

  /** Sends a buffer to a peer that is known to have begun its receive. */
  public void sendReady(Buffer data, int to, int tag) {
    sendInMode(Binding.READY, data, to, tag);
  }

  /** Receives a message into a buffer, which may be longer than the message. */
  public Status receive(Buffer data, int from, int tag) {
    if (core.session().isInteractive()) {
      return startReceive(data, from, tag).awaitOrCancel();
    }
    try (Call call = core.call()) {
      Span span = call.spanOf(data);
      Span staging = call.writable(span, MemoryAccess.DEVICES);
      long type = call.typeOf(span);
      // The binding is asked for source and tag only when the arguments leave them open.
      boolean named = Math.min(core.source(from), call.tagOrAny(tag)) >= 0;
      long outcome =
          Binding.receive(
              staging.address(),
              span.size(),
              type,
              from,
              tag,
              core.handle(),
              named ? 0 : call.out());
      Reference.reachabilityFence(span);
      return named
          ? call.received(outcome, staging, span, from, tag)
          : call.received(outcome, staging, span);
    }
  }

  /**
   * Sends and receives at once, so that a ring of ranks cannot block. Both messages have the tag.
   */
  public Status sendReceive(Buffer send, int to, Buffer receive, int from, int tag) {
    return sendReceive(send, to, tag, receive, from, tag);
  }

  /** Sends and receives at once. The two buffers may be the same. */
  public Status sendReceive(
      Buffer send, int to, int sendTag, Buffer receive, int from, int receiveTag) {
    try (Call call = core.call()) {
      Span outgoing = call.spanOf(send);
      Span incoming = call.spanOf(receive);
      Exchange.checkSameElements(call, outgoing, incoming);
      Span sent = call.readableBeside(outgoing, incoming, MemoryAccess.DEVICES);
      Span staging = call.writable(incoming, MemoryAccess.DEVICES);
      long outcome =
          Binding.sendReceive(
              sent.address(),
              outgoing.size(),
              call.typeOf(outgoing),
              core.peer(to),
              call.tag(sendTag),
              staging.address(),
              incoming.size(),
              call.typeOf(incoming),
              core.source(from),
              call.tagOrAny(receiveTag),
              core.handle(),
              call.out());
      Reference.reachabilityFence(outgoing);
      Reference.reachabilityFence(incoming);
      return call.received(outcome, staging, incoming);
    }
  }

  /** Begins a {@link #send}. The buffer must not change until the request has been awaited. */
  public Request startSend(Buffer data, int to, int tag) {
    return new Request(
        PlainMessages.accepts(core, data)
            ? PlainMessages.startSend(core, Span.of(data), to, tag)
            : sending(Binding.STANDARD, PendingOperation.Kind.ONCE, data, to, tag));
  }

  /** Begins a {@link #sendSynchronous}. */
  public Request startSendSynchronous(Buffer data, int to, int tag) {
    return new Request(sending(Binding.SYNCHRONOUS, PendingOperation.Kind.ONCE, data, to, tag));
  }

  /** Begins a {@link #sendBuffered}. */
  public Request startSendBuffered(Buffer data, int to, int tag) {
    return new Request(sending(Binding.BUFFERED, PendingOperation.Kind.ONCE, data, to, tag));
  }

  /** Begins a {@link #sendReady}. */
  public Request startSendReady(Buffer data, int to, int tag) {
    return new Request(sending(Binding.READY, PendingOperation.Kind.ONCE, data, to, tag));
  }

  /** A send that can be started again and again, each time with the buffer as it is then. */
  public PersistentRequest prepareSend(Buffer data, int to, int tag) {
    return new PersistentRequest(
        sending(Binding.STANDARD, PendingOperation.Kind.PERSISTENT, data, to, tag));
  }

  /** A persistent {@link #sendSynchronous}. */
  public PersistentRequest prepareSendSynchronous(Buffer data, int to, int tag) {
    return new PersistentRequest(
        sending(Binding.SYNCHRONOUS, PendingOperation.Kind.PERSISTENT, data, to, tag));
  }

  /** A persistent {@link #sendBuffered}. */
  public PersistentRequest prepareSendBuffered(Buffer data, int to, int tag) {
    return new PersistentRequest(
        sending(Binding.BUFFERED, PendingOperation.Kind.PERSISTENT, data, to, tag));
  }

  /** A persistent {@link #sendReady}. */
  public PersistentRequest prepareSendReady(Buffer data, int to, int tag) {
    return new PersistentRequest(
        sending(Binding.READY, PendingOperation.Kind.PERSISTENT, data, to, tag));
  }

  /** Begins a {@link #receive}. The buffer holds the message once the request has been awaited. */
  public Request startReceive(Buffer data, int from, int tag) {
    return new Request(
        PlainMessages.accepts(core, data)
            ? PlainMessages.startReceive(core, Span.of(data), from, tag)
            : receiving(PendingOperation.Kind.ONCE, data, from, tag));
  }

  /** A receive that can be started again and again. */
  public PersistentRequest prepareReceive(Buffer data, int from, int tag) {
    return new PersistentRequest(receiving(PendingOperation.Kind.PERSISTENT, data, from, tag));
  }

  /** A persistent send of equal parts, each of which goes when it is ready. It needs MPI 4. */
  public PartitionedRequest preparePartitionedSend(Buffer data, int partitions, int to, int tag) {
    return PartitionedRequest.of(core, true, data, partitions, to, tag);
  }

  /** The receive for such a send. Its buffer must have the same size. */
  public PartitionedRequest preparePartitionedReceive(
      Buffer data, int partitions, int from, int tag) {
    return PartitionedRequest.of(core, false, data, partitions, from, tag);
  }

  /** Waits for a message, and tells of it without receiving it. */
  public Envelope probe(int from, int tag) {
    return probeMessage(true, false, from, tag).orElseThrow().envelope();
  }

  /** Tells of a message if one has arrived. */
  public Optional<Envelope> tryProbe(int from, int tag) {
    return probeMessage(false, false, from, tag).map(Message::envelope);
  }

  /** Waits for a message, and sets it aside, so that no other thread's receive can take it. */
  public Message matchedProbe(int from, int tag) {
    return probeMessage(true, true, from, tag).orElseThrow();
  }

  /** Sets a message aside if one has arrived. */
  public Optional<Message> tryMatchedProbe(int from, int tag) {
    return probeMessage(false, true, from, tag);
  }

  /** Starts the non-blocking form of a collective operation. */
  final Request start(Consumer<Call> operation) {
    return new Request(collective(PendingOperation.Kind.ONCE, operation));
  }

  /** Sets up its persistent form. */
  final PersistentRequest prepare(Consumer<Call> operation) {
    return new PersistentRequest(collective(PendingOperation.Kind.PERSISTENT, operation));
  }

  /** Within, null means in place or equal blocks, so the program's null must not get through. */
  final <T> T given(@Nullable T argument) {
    if (argument == null) {
      throw new NullPointerException(core.session().explain("an argument is null"));
    }
    return argument;
  }

  final PendingOperation collective(PendingOperation.Kind kind, Consumer<Call> operation) {
    try (Call call = core.call()) {
      call.beginRequestOn(core, kind);
      operation.accept(call);
      return call.endRequest();
    }
  }

  private void sendInMode(int mode, Buffer data, int to, int tag) {
    if (core.session().isInteractive()) {
      new Request(sending(mode, PendingOperation.Kind.ONCE, data, to, tag)).await();
      return;
    }
    try (Call call = core.call()) {
      Span span = call.spanOf(data);
      long sent = sendable(call, mode, span);
      call.check(
          Binding.sendInMode(
              mode,
              sent,
              span.size(),
              call.typeOf(span),
              core.peer(to),
              call.tag(tag),
              core.handle()),
          span);
    }
  }

  private long sendable(Call call, int mode, Span span) {
    if (mode != Binding.BUFFERED) {
      return call.readable(span, MemoryAccess.DEVICES).address();
    }
    call.beforehand(() -> core.session().sendBuffer().checkRoom(call, span));
    return call.readable(span, MemoryAccess.HOST).address();
  }

  private PendingOperation sending(
      int mode, PendingOperation.Kind kind, Buffer data, int to, int tag) {
    try (Call call = core.call()) {
      call.beginRequest(kind);
      Span span = call.spanOf(data);
      long sent = sendable(call, mode, span);
      long type = call.typeOf(span);
      call.check(
          Binding.makeRequest(
              mode,
              kind == PendingOperation.Kind.PERSISTENT,
              sent,
              span.size(),
              type,
              core.peer(to),
              call.tag(tag),
              core.handle(),
              call.out()));
      return call.endRequest().reporting(call.status(core.rank(), tag, span.size()));
    }
  }

  private PendingOperation receiving(PendingOperation.Kind kind, Buffer data, int from, int tag) {
    try (Call call = core.call()) {
      call.beginRequestOn(core, kind);
      Span span = call.spanOf(data);
      Span staging = call.writable(span, MemoryAccess.DEVICES);
      long type = call.typeOf(span);
      call.expectMessage(staging, span, from, tag);
      call.check(
          Binding.makeRequest(
              Binding.RECEIVING,
              kind == PendingOperation.Kind.PERSISTENT,
              staging.address(),
              span.size(),
              type,
              core.source(from),
              call.tagOrAny(tag),
              core.handle(),
              call.out()));
      return call.endRequest();
    }
  }

  private Optional<Message> probeMessage(boolean wait, boolean match, int from, int tag) {
    if (wait && core.session().isInteractive()) {
      return Optional.of(
          Polling.atPrompt(core.session(), () -> probeMessage(false, match, from, tag)));
    }
    try (Call call = core.call()) {
      long outcome =
          Binding.probe(
              wait, match, core.source(from), call.tagOrAny(tag), core.handle(), call.out());
      call.checkOutcome(outcome);
      Envelope envelope = new Envelope((int) call.word(0), (int) call.word(1), outcome);
      return call.word(3) == 0
          ? Optional.empty()
          : Optional.of(new Message(core, envelope, call.word(4)));
    }
  }
}
