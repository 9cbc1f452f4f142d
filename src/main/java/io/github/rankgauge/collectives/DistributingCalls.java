package io.github.rankgauge.collectives;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Operators;
import org.jspecify.annotations.Nullable;

/** The part of {@link Collectives} in which the ranks get different results. */
abstract sealed class DistributingCalls extends EngineAccess permits Collectives {
  DistributingCalls(Comm parent) {
    super(parent);
  }

  /** Replaces each of the root's elements with its reduction over all ranks. */
  public void reduce(Buffer data, Op op, int root) {
    reduce(data, data, op, root, Choice.OPEN);
  }

  /** Reduces into the root's {@code receive}, which may be null on the others. */
  public void reduce(Buffer send, @Nullable Buffer receive, Op op, int root) {
    reduce(send, receive, op, root, Choice.OPEN);
  }

  /** By a named algorithm. The two buffers may be the same. */
  public void reduce(Buffer send, @Nullable Buffer receive, Op op, int root, Choice choice) {
    try (Call call = core.call();
        EngineLock lock = lockEngine()) {
      Span from = call.spanOf(send);
      Choice chosen = choose(call, Operation.REDUCE, from.dataBytes(), choice);
      if (Operators.combines(given(op), from.type())) {
        Span to = core.member(root) == core.rank() ? call.spanOf(receive) : null;
        if (to != null) {
          checkFits(call, from, to, from.size());
        }
        check(call, engine.reduce(call, chosen, from, to, op, root));
        return;
      }
    }
    comm.reduce(send, receive, op, root);
  }

  /** Reduces, and leaves this rank's equal block of the result at the buffer's start. */
  public void reduceScatter(Buffer data, Op op) {
    reduceScatter(data, data, op, Choice.OPEN);
  }

  /** Reduces, and gives each rank an equal block of the result. */
  public void reduceScatter(Buffer send, Buffer receive, Op op) {
    reduceScatter(send, receive, op, Choice.OPEN);
  }

  /** By a named algorithm. The two buffers may be the same. */
  public void reduceScatter(Buffer send, Buffer receive, Op op, Choice choice) {
    try (Call call = core.call();
        EngineLock lock = lockEngine()) {
      Span from = call.spanOf(send);
      Span to = call.spanOf(receive);
      long count = blockOf(call, from);
      Choice chosen =
          choose(call, Operation.REDUCE_SCATTER, count * from.type().dataBytes(), choice);
      if (Operators.combines(given(op), from.type()) && count <= Integer.MAX_VALUE) {
        checkFits(call, from, to, count);
        check(call, engine.reduceScatter(call, chosen, from, to, count, op));
        return;
      }
    }
    comm.reduceScatter(send, receive, op);
  }

  /** In place: swaps block i with rank i. */
  public void allToAll(Buffer data) {
    allToAll(data, data, Choice.OPEN);
  }

  /** Sends block i to rank i, and receives block i from it. The blocks are equal. */
  public void allToAll(Buffer send, Buffer receive) {
    allToAll(send, receive, Choice.OPEN);
  }

  /** By a named algorithm. The two buffers may be the same. */
  public void allToAll(Buffer send, Buffer receive, Choice choice) {
    try (Call call = core.call();
        EngineLock lock = lockEngine()) {
      Span from = call.spanOf(send);
      Span to = call.spanOf(receive);
      long bytes = blockOf(call, from) * from.type().dataBytes();
      long unit = Math.max(1, to.type().dataBytes());
      if (from.type().element() != to.type().element()) {
        throw call.refusal("the buffers " + from + " and " + to + " differ in type");
      } else if (bytes % unit != 0 || to.dataBytes() < from.dataBytes()) {
        throw call.refusal("the receive buffer " + to + " does not fit the blocks of " + from);
      }
      Choice chosen = choose(call, Operation.ALLTOALL, bytes, choice);
      check(call, engine.allToAll(call, chosen, from, to, from.dataBytes() / unit));
    }
  }

  private long blockOf(Call call, Span all) {
    if (all.size() % core.size() != 0) {
      throw call.refusal(
          "the buffer " + all + " does not divide into " + core.size() + " equal blocks");
    }
    return all.size() / core.size();
  }

  private static void checkFits(Call call, Span from, Span to, long needed) {
    if (from.type() != to.type()) {
      throw call.refusal("the buffers " + from + " and " + to + " differ in type");
    } else if (to.size() < needed) {
      throw call.refusal("the receive buffer " + to + " is too small for " + needed + " elements");
    }
  }
}
