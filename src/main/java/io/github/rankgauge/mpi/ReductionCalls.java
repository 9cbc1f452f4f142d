package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.Records;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import org.jspecify.annotations.Nullable;

/** The part of {@link Comm} that combines the ranks' values. Every method is collective. */
abstract sealed class ReductionCalls extends PointToPointCalls permits ExchangeCalls {
  ReductionCalls(Communicator core) {
    super(core);
  }

  /** Replaces each element with its reduction over all ranks. */
  public void allReduce(Buffer data, Op op) {
    try (Call call = core.call()) {
      Reduce.toAll(core, call, null, data, op);
    }
  }

  /** Reduces each element of {@code send} over all ranks into {@code receive}. */
  public void allReduce(Buffer send, Buffer receive, Op op) {
    try (Call call = core.call()) {
      Reduce.toAll(core, call, given(send), receive, op);
    }
  }

  /** The reduction of one value from each rank. */
  public int allReduce(int value, Op op) {
    try (Call call = core.call()) {
      call.words().putInt(Long.BYTES, value);
      Reduce.word(core, call, Primitive.INT, op);
      return call.words().getInt(0);
    }
  }

  /** The reduction of one value from each rank. */
  public long allReduce(long value, Op op) {
    try (Call call = core.call()) {
      call.words().putLong(Long.BYTES, value);
      Reduce.word(core, call, Primitive.LONG, op);
      return call.words().getLong(0);
    }
  }

  /** The reduction of one value from each rank. */
  public double allReduce(double value, Op op) {
    try (Call call = core.call()) {
      call.words().putDouble(Long.BYTES, value);
      Reduce.word(core, call, Primitive.DOUBLE, op);
      return call.words().getDouble(0);
    }
  }

  /** The least or the greatest of the ranks' values, and where it is. */
  public ValueAt allReduce(ValueAt value, Op op) {
    try (Records<ValueAt> one = Memory.host().records(ValueAt.class, 1)) {
      one.set(0, value);
      allReduce(one, op);
      return one.get(0);
    }
  }

  /** Replaces each of the root's elements with its reduction over all ranks. */
  public void reduce(Buffer data, Op op, int root) {
    try (Call call = core.call()) {
      Reduce.toRoot(core, call, null, data, op, root);
    }
  }

  /** Reduces into the root's {@code receive}, which may be null on the others. */
  public void reduce(Buffer send, @Nullable Buffer receive, Op op, int root) {
    try (Call call = core.call()) {
      Reduce.toRoot(core, call, given(send), receive, op, root);
    }
  }

  /** Replaces each element with its reduction over the ranks up to this one. */
  public void scan(Buffer data, Op op) {
    try (Call call = core.call()) {
      Reduce.scan(core, call, Binding.SCAN, null, data, op);
    }
  }

  /** Reduces over the ranks up to this one. */
  public void scan(Buffer send, Buffer receive, Op op) {
    try (Call call = core.call()) {
      Reduce.scan(core, call, Binding.SCAN, given(send), receive, op);
    }
  }

  /** Replaces each element with its reduction over the lower ranks. Rank 0's stay. */
  public void exclusiveScan(Buffer data, Op op) {
    try (Call call = core.call()) {
      Reduce.scan(core, call, Binding.EXCLUSIVE_SCAN, null, data, op);
    }
  }

  /** Reduces over the lower ranks. Rank 0 gets no result. */
  public void exclusiveScan(Buffer send, Buffer receive, Op op) {
    try (Call call = core.call()) {
      Reduce.scan(core, call, Binding.EXCLUSIVE_SCAN, given(send), receive, op);
    }
  }

  /** Reduces, and leaves this rank's equal block of the result at the buffer's start. */
  public void reduceScatter(Buffer data, Op op) {
    try (Call call = core.call()) {
      Reduce.scattering(core, call, null, data, null, op);
    }
  }

  /** Reduces, and gives each rank an equal block of the result. */
  public void reduceScatter(Buffer send, Buffer receive, Op op) {
    try (Call call = core.call()) {
      Reduce.scattering(core, call, given(send), receive, null, op);
    }
  }

  /** Reduces, and leaves this rank's block of the result at the buffer's start. */
  public void reduceScatterV(Buffer data, Blocks blocks, Op op) {
    try (Call call = core.call()) {
      Reduce.scattering(core, call, null, data, given(blocks), op);
    }
  }

  /** Reduces, and gives each rank its block of the result. The blocks may have no gaps. */
  public void reduceScatterV(Buffer send, Buffer receive, Blocks blocks, Op op) {
    try (Call call = core.call()) {
      Reduce.scattering(core, call, given(send), receive, given(blocks), op);
    }
  }

  /** Begins {@link #allReduce(Buffer, Op)}. */
  public Request startAllReduce(Buffer data, Op op) {
    return start(call -> Reduce.toAll(core, call, null, data, op));
  }

  /** Begins {@link #allReduce(Buffer, Buffer, Op)}. */
  public Request startAllReduce(Buffer send, Buffer receive, Op op) {
    return start(call -> Reduce.toAll(core, call, given(send), receive, op));
  }

  /** Begins {@link #reduce(Buffer, Buffer, Op, int)}. */
  public Request startReduce(Buffer send, @Nullable Buffer receive, Op op, int root) {
    return start(call -> Reduce.toRoot(core, call, given(send), receive, op, root));
  }

  /** Begins {@link #scan(Buffer, Buffer, Op)}. */
  public Request startScan(Buffer send, Buffer receive, Op op) {
    return start(call -> Reduce.scan(core, call, Binding.SCAN, given(send), receive, op));
  }

  /** Begins {@link #exclusiveScan(Buffer, Buffer, Op)}. */
  public Request startExclusiveScan(Buffer send, Buffer receive, Op op) {
    return start(call -> Reduce.scan(core, call, Binding.EXCLUSIVE_SCAN, given(send), receive, op));
  }

  /** Begins {@link #reduceScatter(Buffer, Buffer, Op)}. */
  public Request startReduceScatter(Buffer send, Buffer receive, Op op) {
    return start(call -> Reduce.scattering(core, call, given(send), receive, null, op));
  }

  /** Begins {@link #reduceScatterV(Buffer, Buffer, Blocks, Op)}. */
  public Request startReduceScatterV(Buffer send, Buffer receive, Blocks blocks, Op op) {
    return start(call -> Reduce.scattering(core, call, given(send), receive, given(blocks), op));
  }
}
