package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of {@link Comm} that moves data among all ranks. Every method is collective. */
abstract sealed class ExchangeCalls extends ReductionCalls permits InPlaceStarts {
  ExchangeCalls(Communicator core) {
    super(core);
  }

  /** Returns when every rank has called it. */
  public void barrier() {
    try (Call call = core.call()) {
      call.check(Binding.barrier(core.handle(), call.request()));
    }
  }

  /** Copies the root's buffer to every rank's, which must have the same size. */
  public void broadcast(Buffer data, int root) {
    try (Call call = core.call()) {
      Exchange.broadcast(core, call, data, root);
    }
  }

  /** In place: the root's buffer has a block for each rank, and its own is there already. */
  public void gather(Buffer data, int root) {
    try (Call call = core.call()) {
      new Exchange(core, call, Binding.GATHER, false, root).gather(null, data, null);
    }
  }

  /** Lines up the ranks' buffers in the root's {@code receive}, which the others may leave null. */
  public void gather(Buffer send, @Nullable Buffer receive, int root) {
    try (Call call = core.call()) {
      new Exchange(core, call, Binding.GATHER, false, root).gather(given(send), receive, null);
    }
  }

  /** In place: the root's own block is in its buffer already. */
  public void gatherV(Buffer data, @Nullable Blocks blocks, int root) {
    try (Call call = core.call()) {
      new Exchange(core, call, Binding.GATHER, true, root).gather(null, data, blocks);
    }
  }

  /** Puts each rank's buffer in its block on the root. The others need no blocks. */
  public void gatherV(Buffer send, @Nullable Buffer receive, @Nullable Blocks blocks, int root) {
    try (Call call = core.call()) {
      new Exchange(core, call, Binding.GATHER, true, root).gather(given(send), receive, blocks);
    }
  }

  /** In place: the root's buffer has a block for each rank, and its own stays there. */
  public void scatter(Buffer data, int root) {
    try (Call call = core.call()) {
      new Exchange(core, call, Binding.SCATTER, false, root).scatter(data, null, null);
    }
  }

  /** Deals out the root's {@code send}, which the others may leave null, in equal blocks. */
  public void scatter(@Nullable Buffer send, Buffer receive, int root) {
    try (Call call = core.call()) {
      new Exchange(core, call, Binding.SCATTER, false, root).scatter(send, null, given(receive));
    }
  }

  /** In place: the root's own block stays where it is. */
  public void scatterV(Buffer data, @Nullable Blocks blocks, int root) {
    try (Call call = core.call()) {
      new Exchange(core, call, Binding.SCATTER, true, root).scatter(data, blocks, null);
    }
  }

  /** Gives each rank its block of the root's {@code send}. The others need no blocks. */
  public void scatterV(@Nullable Buffer send, Buffer receive, @Nullable Blocks blocks, int root) {
    try (Call call = core.call()) {
      new Exchange(core, call, Binding.SCATTER, true, root).scatter(send, blocks, given(receive));
    }
  }

  /** In place: the buffer has a block for each rank, and this rank's is there already. */
  public void allGather(Buffer data) {
    try (Call call = core.call()) {
      new Exchange(core, call, Binding.ALL_GATHER, false, 0).gather(null, data, null);
    }
  }

  /** Lines up the ranks' buffers in every rank's {@code receive}. */
  public void allGather(Buffer send, Buffer receive) {
    try (Call call = core.call()) {
      new Exchange(core, call, Binding.ALL_GATHER, false, 0).gather(given(send), receive, null);
    }
  }

  /** In place: this rank's block is in the buffer already. */
  public void allGatherV(Buffer data, Blocks blocks) {
    try (Call call = core.call()) {
      new Exchange(core, call, Binding.ALL_GATHER, true, 0).gather(null, data, blocks);
    }
  }

  /** Puts each rank's buffer in its block on every rank. What lies between the blocks stays. */
  public void allGatherV(Buffer send, Buffer receive, Blocks blocks) {
    try (Call call = core.call()) {
      new Exchange(core, call, Binding.ALL_GATHER, true, 0).gather(given(send), receive, blocks);
    }
  }

  /** In place: swaps block i with rank i. */
  public void allToAll(Buffer data) {
    try (Call call = core.call()) {
      new Exchange(core, call, Binding.ALL_TO_ALL, false, 0)
          .allToAll(null, null, 0, data, null, core.peers());
    }
  }

  /** Sends block i to rank i, and receives block i from it. The blocks are equal. */
  public void allToAll(Buffer send, Buffer receive) {
    try (Call call = core.call()) {
      new Exchange(core, call, Binding.ALL_TO_ALL, false, 0)
          .allToAll(given(send), null, core.peers(), receive, null, core.peers());
    }
  }

  /** In place: swaps block i with rank i, whose block for this rank has the same size. */
  public void allToAllV(Buffer data, Blocks blocks) {
    try (Call call = core.call()) {
      new Exchange(core, call, Binding.ALL_TO_ALL, true, 0)
          .allToAll(null, null, 0, data, blocks, core.peers());
    }
  }

  /** Sends block i to rank i, and receives block i from it. */
  public void allToAllV(Buffer send, Blocks sendBlocks, Buffer receive, Blocks receiveBlocks) {
    try (Call call = core.call()) {
      new Exchange(core, call, Binding.ALL_TO_ALL, true, 0)
          .allToAll(given(send), sendBlocks, core.peers(), receive, receiveBlocks, core.peers());
    }
  }

  /**
   * Sends buffer i to rank i, and receives buffer i from it. They may differ in size and type, and
   * be selections of one array.
   */
  public void allToAllW(List<? extends Buffer> send, List<? extends Buffer> receive) {
    try (Call call = core.call()) {
      exchangeBuffers(call, send, receive);
    }
  }

  /** Begins {@link #allToAllW}. */
  public Request startAllToAllW(List<? extends Buffer> send, List<? extends Buffer> receive) {
    return start(call -> exchangeBuffers(call, send, receive));
  }

  final void exchangeBuffers(
      Call call, List<? extends Buffer> send, List<? extends Buffer> receive) {
    new BufferExchange(core, false, core.peers(), core.peers(), mostNeighbors())
        .run(call, given(send), given(receive));
  }

  /** On either side, in a topology. */
  int mostNeighbors() {
    return 0;
  }

  /** Begins {@link #barrier()}. */
  public Request startBarrier() {
    return start(call -> call.check(Binding.barrier(core.handle(), call.request())));
  }

  /** Begins {@link #broadcast(Buffer, int)}. */
  public Request startBroadcast(Buffer data, int root) {
    return start(call -> Exchange.broadcast(core, call, data, root));
  }

  /** Begins {@link #gather(Buffer, Buffer, int)}. */
  public Request startGather(Buffer send, @Nullable Buffer receive, int root) {
    return start(
        call ->
            new Exchange(core, call, Binding.GATHER, false, root)
                .gather(given(send), receive, null));
  }

  /** Begins {@link #gatherV(Buffer, Buffer, Blocks, int)}. */
  public Request startGatherV(
      Buffer send, @Nullable Buffer receive, @Nullable Blocks blocks, int root) {
    return start(
        call ->
            new Exchange(core, call, Binding.GATHER, true, root)
                .gather(given(send), receive, blocks));
  }

  /** Begins {@link #scatter(Buffer, Buffer, int)}. */
  public Request startScatter(@Nullable Buffer send, Buffer receive, int root) {
    return start(
        call ->
            new Exchange(core, call, Binding.SCATTER, false, root)
                .scatter(send, null, given(receive)));
  }

  /** Begins {@link #scatterV(Buffer, Buffer, Blocks, int)}. */
  public Request startScatterV(
      @Nullable Buffer send, Buffer receive, @Nullable Blocks blocks, int root) {
    return start(
        call ->
            new Exchange(core, call, Binding.SCATTER, true, root)
                .scatter(send, blocks, given(receive)));
  }

  /** Begins {@link #allGather(Buffer, Buffer)}. */
  public Request startAllGather(Buffer send, Buffer receive) {
    return start(
        call ->
            new Exchange(core, call, Binding.ALL_GATHER, false, 0)
                .gather(given(send), receive, null));
  }

  /** Begins {@link #allGatherV(Buffer, Buffer, Blocks)}. */
  public Request startAllGatherV(Buffer send, Buffer receive, Blocks blocks) {
    return start(
        call ->
            new Exchange(core, call, Binding.ALL_GATHER, true, 0)
                .gather(given(send), receive, blocks));
  }

  /** Begins {@link #allToAll(Buffer, Buffer)}. */
  public Request startAllToAll(Buffer send, Buffer receive) {
    return start(
        call ->
            new Exchange(core, call, Binding.ALL_TO_ALL, false, 0)
                .allToAll(given(send), null, core.peers(), receive, null, core.peers()));
  }

  /** Begins {@link #allToAllV(Buffer, Blocks, Buffer, Blocks)}. */
  public Request startAllToAllV(
      Buffer send, Blocks sendBlocks, Buffer receive, Blocks receiveBlocks) {
    return start(
        call ->
            new Exchange(core, call, Binding.ALL_TO_ALL, true, 0)
                .allToAll(
                    given(send), sendBlocks, core.peers(), receive, receiveBlocks, core.peers()));
  }
}
