package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import org.jspecify.annotations.Nullable;

/** The part of {@link Comm} that begins collectives in place. */
abstract sealed class InPlaceStarts extends ExchangeCalls permits PersistentCalls {
  InPlaceStarts(Communicator core) {
    super(core);
  }

  /** Begins {@link #gather(Buffer, int)}. */
  public Request startGather(Buffer data, int root) {
    return start(
        call -> new Exchange(core, call, Binding.GATHER, false, root).gather(null, data, null));
  }

  /** Begins {@link #gatherV(Buffer, Blocks, int)}. */
  public Request startGatherV(Buffer data, @Nullable Blocks blocks, int root) {
    return start(
        call -> new Exchange(core, call, Binding.GATHER, true, root).gather(null, data, blocks));
  }

  /** Begins {@link #scatter(Buffer, int)}. */
  public Request startScatter(Buffer data, int root) {
    return start(
        call -> new Exchange(core, call, Binding.SCATTER, false, root).scatter(data, null, null));
  }

  /** Begins {@link #scatterV(Buffer, Blocks, int)}. */
  public Request startScatterV(Buffer data, @Nullable Blocks blocks, int root) {
    return start(
        call -> new Exchange(core, call, Binding.SCATTER, true, root).scatter(data, blocks, null));
  }

  /** Begins {@link #allGather(Buffer)}. */
  public Request startAllGather(Buffer data) {
    return start(
        call -> new Exchange(core, call, Binding.ALL_GATHER, false, 0).gather(null, data, null));
  }

  /** Begins {@link #allGatherV(Buffer, Blocks)}. */
  public Request startAllGatherV(Buffer data, Blocks blocks) {
    return start(
        call -> new Exchange(core, call, Binding.ALL_GATHER, true, 0).gather(null, data, blocks));
  }

  /** Begins {@link #allToAll(Buffer)}. */
  public Request startAllToAll(Buffer data) {
    return startAllToAll(data, data);
  }

  /** Begins {@link #allToAllV(Buffer, Blocks)}. */
  public Request startAllToAllV(Buffer data, Blocks blocks) {
    return startAllToAllV(data, blocks, data, blocks);
  }

  /** Begins {@link #reduce(Buffer, Op, int)}. */
  public Request startReduce(Buffer data, Op op, int root) {
    return start(call -> Reduce.toRoot(core, call, null, data, op, root));
  }

  /** Begins {@link #scan(Buffer, Op)}. */
  public Request startScan(Buffer data, Op op) {
    return start(call -> Reduce.scan(core, call, Binding.SCAN, null, data, op));
  }

  /** Begins {@link #exclusiveScan(Buffer, Op)}. */
  public Request startExclusiveScan(Buffer data, Op op) {
    return startExclusiveScan(data, data, op);
  }

  /** Begins {@link #reduceScatter(Buffer, Op)}. */
  public Request startReduceScatter(Buffer data, Op op) {
    return start(call -> Reduce.scattering(core, call, null, data, null, op));
  }

  /** Begins {@link #reduceScatterV(Buffer, Blocks, Op)}. */
  public Request startReduceScatterV(Buffer data, Blocks blocks, Op op) {
    return start(call -> Reduce.scattering(core, call, null, data, given(blocks), op));
  }
}
