package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import java.lang.ref.Reference;

/**
 * A group of ranks that exchange messages. A call takes its count and datatype from its buffer; to
 * send a part of a buffer, send a slice.
 *
 * <p>A wrong argument throws {@link IllegalArgumentException}; a closed buffer or communicator, or
 * a thread that may not call MPI, {@link IllegalStateException}; an error of MPI's own, {@link
 * MpiException}. Every rank must make a collective call, in the same order.
 */
public final class Comm implements AutoCloseable {
  /** Receives from whichever rank sends. */
  public static final int ANY_SOURCE = Binding.ANY;

  /** Receives a message with any tag. */
  public static final int ANY_TAG = Binding.ANY;

  /** A peer with whom every transfer succeeds at once and moves nothing, as beyond a boundary. */
  public static final int NO_RANK = Binding.NO_RANK;

  private final Communicator core;

  Comm(Communicator core) {
    this.core = core;
  }

  /** This process's rank, from 0. */
  public int rank() {
    return core.rank();
  }

  /** The number of ranks. */
  public int size() {
    return core.size();
  }

  /** Sends a buffer, and returns when it may be changed again. */
  public void send(Buffer data, int to, int tag) {
    try (Call call = core.call()) {
      Span span = call.spanOf(data);
      Span sent = call.readable(span);
      long type = call.typeOf(span);
      call.check(
          Binding.send(sent.address(), span.size(), type, peer(to), call.tag(tag), core.handle()),
          sent);
    }
  }

  /** Receives a message into a buffer, which may be longer than the message. */
  public Status receive(Buffer data, int from, int tag) {
    try (Call call = core.call()) {
      Span span = call.spanOf(data);
      Span room = call.writable(span);
      long type = call.typeOf(span);
      // The binding is asked for source and tag only when the arguments leave them open.
      boolean named = Math.min(source(from), call.tagOrAny(tag)) >= 0;
      long outcome =
          Binding.receive(
              room.address(), span.size(), type, from, tag, core.handle(), named ? 0 : call.out());
      Status status = named ? call.status(outcome, span, from, tag) : call.status(outcome, span);
      Call.deliver(room, span, status.count());
      return status;
    }
  }

  /** Begins a {@link #send}. The buffer must not change until the request has been awaited. */
  public Request startSend(Buffer data, int to, int tag) {
    try (Call call = core.call()) {
      Span span = call.spanOf(data);
      long type = call.typeOf(span);
      return Request.ofSend(
          core.session(),
          call,
          span,
          new Status(rank(), call.tag(tag), span.size()),
          sent ->
              Binding.startSend(
                  sent.address(), sent.size(), type, peer(to), tag, core.handle(), call.out()));
    }
  }

  /** Begins a {@link #receive}. The buffer holds the message once the request has been awaited. */
  public Request startReceive(Buffer data, int from, int tag) {
    try (Call call = core.call()) {
      Span span = call.spanOf(data);
      long type = call.typeOf(span);
      return Request.ofReceive(
          core.session(),
          call,
          span,
          room ->
              Binding.startReceive(
                  room.address(),
                  room.size(),
                  type,
                  source(from),
                  call.tagOrAny(tag),
                  core.handle(),
                  call.out()));
    }
  }

  /** Returns when every rank has called it. */
  public void barrier() {
    try (Call call = core.call()) {
      call.check(Binding.barrier(core.handle()));
    }
  }

  /** Copies the root's buffer to every rank's, which must have the same size. Collective. */
  public void broadcast(Buffer data, int root) {
    try (Call call = core.call()) {
      Span span = call.spanOf(data);
      boolean sends = core.member(root) == rank();
      Span used = sends ? call.readable(span) : call.writable(span);
      call.check(
          Binding.broadcast(used.address(), span.size(), call.typeOf(span), root, core.handle()));
      Call.deliver(used, span, sends ? 0 : span.size());
    }
  }

  /** Replaces each element with its reduction over all ranks. Collective. */
  public void allReduce(Buffer data, Op op) {
    try (Call call = core.call()) {
      Span span = call.spanOf(data);
      Span room = call.updatable(span);
      allReduce(call, Binding.IN_PLACE, room, span.size(), op);
      Call.deliver(room, span, span.size());
    }
  }

  /** Reduces each element of {@code send} over all ranks into {@code receive}. Collective. */
  public void allReduce(Buffer send, Buffer receive, Op op) {
    try (Call call = core.call()) {
      Span from = call.spanOf(send);
      Span to = call.spanOf(receive);
      checkFits(call, from, to, from.size());
      Span sent = call.readableBeside(from, to);
      Span room = call.writable(to);
      allReduce(call, sent.address(), room, from.size(), op);
      Reference.reachabilityFence(sent);
      Call.deliver(room, to, from.size());
    }
  }

  /** The reduction of one value from each rank. Collective. */
  public int allReduce(int value, Op op) {
    try (Call call = core.call()) {
      call.words().putInt(Long.BYTES, value);
      allReduceWord(call, Primitive.INT, op);
      return call.words().getInt(0);
    }
  }

  /** The reduction of one value from each rank. Collective. */
  public long allReduce(long value, Op op) {
    try (Call call = core.call()) {
      call.words().putLong(Long.BYTES, value);
      allReduceWord(call, Primitive.LONG, op);
      return call.words().getLong(0);
    }
  }

  /** The reduction of one value from each rank. Collective. */
  public double allReduce(double value, Op op) {
    try (Call call = core.call()) {
      call.words().putDouble(Long.BYTES, value);
      allReduceWord(call, Primitive.DOUBLE, op);
      return call.words().getDouble(0);
    }
  }

  private void allReduce(Call call, long send, Span room, long count, Op op) {
    long type = call.typeOf(room);
    long operator = op.handleFor(room.layout(), type, call);
    call.check(Binding.allReduce(send, room.address(), count, type, operator, core.handle()));
  }

  /**
   * Gives every rank each rank's {@code send}, in that rank's block of {@code receive}. What lies
   * between the blocks stays as it is. Collective.
   */
  public void allGatherV(Buffer send, Buffer receive, Blocks blocks) {
    try (Call call = core.call()) {
      Span from = call.spanOf(send);
      Span to = call.spanOf(receive);
      if (blocks.size() != size()) {
        throw call.refusal(size() + " ranks need as many blocks, not " + blocks.size());
      }
      if (blocks.count(rank()) != from.size()) {
        throw call.refusal(
            "this rank sends "
                + from
                + ", but its block has "
                + blocks.count(rank())
                + " elements");
      }
      checkFits(call, from, to, blocks.extent());
      Span sent = call.readableBeside(from, to);
      Span room = call.updatable(to);
      long table = call.readableTable(blocks.table).address();
      call.check(
          Binding.allGatherV(sent.address(), room.address(), table, call.typeOf(to), core.handle()),
          sent);
      Call.deliver(room, to, blocks.extent());
    }
  }

  /** A new communicator of the ranks that give the same color, ordered by key. Collective. */
  public Comm split(int color, int key) {
    return new Comm(core.split(color, key));
  }

  /** A new communicator of the ranks on this rank's node. Collective. */
  public Comm splitByNode() {
    return new Comm(core.splitByNode());
  }

  /** A new communicator of the same ranks, whose messages never match this one's. Collective. */
  public Comm duplicate() {
    return new Comm(core.duplicate());
  }

  /** Frees the communicator. Collective. Closing the world, or closing twice, does nothing. */
  @Override
  public void close() {
    core.close();
  }

  @Override
  public String toString() {
    return "Comm[rank " + rank() + " of " + size() + "]";
  }

  private int peer(int other) {
    return other == NO_RANK ? other : core.member(other);
  }

  private int source(int other) {
    return other == ANY_SOURCE ? other : peer(other);
  }

  /** Reduces the call's second word into its first. */
  private void allReduceWord(Call call, Primitive layout, Op op) {
    long type = call.typeOf(layout);
    long operator = op.handleFor(layout, type, call);
    call.check(
        Binding.allReduce(call.out() + Long.BYTES, call.out(), 1, type, operator, core.handle()));
  }

  private static void checkFits(Call call, Span from, Span to, long needed) {
    if (from.layout() != to.layout()) {
      throw call.refusal(
          "the send buffer " + from + " and the receive buffer " + to + " differ in type");
    }
    if (to.size() < needed) {
      throw call.refusal("the receive buffer " + to + " is too small for " + needed + " elements");
    }
  }
}
