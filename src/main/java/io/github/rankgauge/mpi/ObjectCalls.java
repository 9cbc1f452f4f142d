package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.internal.Allocation;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.PendingOperation;
import io.github.rankgauge.natives.Binding;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The part of {@link Comm} that passes objects, which may be null. One that cannot be written or
 * read is an {@link MpiException} on each rank that would have had it, and no rank is left waiting.
 */
abstract sealed class ObjectCalls extends PersistentCalls permits PackingCalls {
  /** For the messages of reductions, which the program's receives must not get. */
  private @Nullable Comm ofReductions;

  private final ArrayForecast forecast = new ArrayForecast();

  ObjectCalls(Communicator core) {
    super(core);
  }

  /**
   * Replaces {@link Codec#JAVA}, here and in communicators derived later. Every rank must do it.
   */
  public void setCodec(Codec codec) {
    core.setCodec(given(codec));
  }

  /** Sends an object of less than 2 GiB as one message. */
  public void sendObject(@Nullable Object value, int to, int tag) {
    if (core.session().isInteractive()) {
      startSendObject(value, to, tag).await();
    } else {
      sendOutcome(Outcome.of(value, core.session()), to, tag).throwIfFailed();
    }
  }

  /**
   * Receives an object of any size; from {@link Comm#NO_RANK}, null. To learn a wildcard's source
   * and tag, use {@link #matchedProbe} and {@link Message#receiveObject}.
   */
  public <T> T receiveObject(Class<T> type, int from, int tag) {
    given(type);
    Message arrived = forecast.expectsArray() ? tryMatchedProbe(from, tag).orElse(null) : null;
    Object spare = arrived == null && forecast.expectsArray() ? forecast.allocate() : null;
    Message message = arrived != null ? arrived : matchedProbe(from, tag);
    Outcome received = message.receiveOutcome(spare);
    forecast.note(received.value(), message.envelope().bytes());
    return received.as(type);
  }

  /** Begins a {@link #sendObject}. The object is written at once, and may change afterwards. */
  public Request startSendObject(@Nullable Object value, int to, int tag) {
    return startSendObject(Binding.STANDARD, value, to, tag);
  }

  /** As {@link #startSendObject}; it ends only when the peer has begun to receive. */
  public Request startSendObjectSynchronous(@Nullable Object value, int to, int tag) {
    return startSendObject(Binding.SYNCHRONOUS, value, to, tag);
  }

  private Request startSendObject(int mode, @Nullable Object value, int to, int tag) {
    EncodedObject encoded = encode(Outcome.of(value, core.session()));
    Request request;
    try (Call call = core.call()) {
      call.beginRequest(PendingOperation.Kind.ONCE);
      Span bytes = call.scratchBuffer(Primitive.BYTE, encoded.bytes());
      encoded.copyTo(bytes, 0);
      call.check(
          Binding.makeRequest(
              mode,
              false,
              bytes.address(),
              encoded.bytes(),
              call.typeOf(bytes),
              core.peer(to),
              call.tag(tag),
              core.handle(),
              call.out()));
      request =
          new Request(call.endRequest().reporting(call.status(core.rank(), tag, encoded.bytes())));
    }
    encoded.throwIfFailed();
    return request;
  }

  /** Begins a {@link #receiveObject}. Its status counts bytes. */
  public <T> ValueRequest<T> startReceiveObject(Class<T> type, int from, int tag) {
    given(type);
    Codec codec = core.codec();
    Object user = new Object();
    Span area = ReceiveAreas.take();
    Cleaner.Cleanable givingBack =
        Allocation.whenUnreachable(user, () -> ReceiveAreas.giveBack(area));
    try (Call call = core.call()) {
      call.beginRequestOn(core, PendingOperation.Kind.ONCE);
      call.keep(user);
      call.expectMessage(area, area, from, Binding.ANY);
      call.check(
          Binding.makeRequest(
              Binding.RECEIVING,
              false,
              area.address(),
              area.size(),
              call.typeOf(area),
              core.source(from),
              call.tagOrAny(tag),
              core.handle(),
              call.out()));
      return new ValueRequest<>(
          call.endRequest(),
          status -> {
            Outcome read =
                EncodedObject.read(area, 0, status.count(), status.source(), codec, core.session());
            givingBack.clean();
            Reference.reachabilityFence(user);
            return read.as(type);
          });
    }
  }

  /** Returns the root's object on every rank; the others' is ignored. Collective. */
  public <T> T broadcastObject(@Nullable T value, int root) {
    return exchange().broadcast(Outcome.of(value, core.session()), root).get();
  }

  /** Returns the ranks' objects in their order on the root, and elsewhere none. Collective. */
  public <T> List<T> gatherObjects(T value, int root) {
    return exchange().gather(value, root);
  }

  /** Returns the ranks' objects in their order. Collective. */
  public <T> List<T> allGatherObjects(T value) {
    return exchange().allGather(value);
  }

  /**
   * Returns this rank's element of the root's list, which the others may leave null. Collective.
   */
  public <T> T scatterObjects(@Nullable List<? extends T> values, int root) {
    return exchange().scatter(values, root).get();
  }

  /** Sends element i to rank i, and returns what each has sent to this one. Collective. */
  public <T> List<T> allToAllObjects(List<? extends T> values) {
    return exchange().allToAll(values);
  }

  /**
   * Combines the ranks' objects in their order, and returns the result on the root and null
   * elsewhere. The operator must be associative, and gets copies that it may change. Collective.
   */
  public <T> T reduceObjects(T value, BinaryOperator<T> operator, int root) {
    core.requireIntra().member(root);
    return reduction(operator).toRoot(value, root).get();
  }

  /** As {@link #reduceObjects}, with the result on every rank. */
  public <T> T allReduceObjects(T value, BinaryOperator<T> operator) {
    core.requireIntra();
    return exchange().broadcast(reduction(operator).toFirst(value), 0).get();
  }

  /** Sends the object, or why there is none. */
  final EncodedObject sendOutcome(Outcome object, int to, int tag) {
    EncodedObject encoded = encode(object);
    try (MessageBytes memory = MessageBytes.take(encoded.bytes());
        Call call = core.call()) {
      Span bytes = memory.span();
      encoded.copyTo(bytes, 0);
      call.check(
          Binding.send(
              bytes.address(),
              encoded.bytes(),
              call.typeOf(bytes),
              core.peer(to),
              call.tag(tag),
              core.handle()));
    }
    return encoded;
  }

  final EncodedObject encode(Outcome object) {
    return EncodedObject.of(object, core.codec(), core.session());
  }

  final void closeCompanion() {
    if (ofReductions != null) {
      ofReductions.close();
    }
  }

  private ObjectExchange exchange() {
    return new ObjectExchange((Comm) this);
  }

  private <T> ObjectReduction<T> reduction(BinaryOperator<T> operator) {
    given(operator);
    // Nobody would close the copy of another's communicator.
    Comm own = ofReductions != null ? ofReductions : new Comm(core.duplicate());
    ofReductions = core.isForeign() ? null : own;
    own.setCodec(core.codec());
    return new ObjectReduction<>(own, core.isForeign(), operator);
  }
}
