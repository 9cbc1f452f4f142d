package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of {@link Comm} that sets collectives up to be started again and again. It needs MPI 4.
 */
abstract sealed class PersistentCalls extends InPlaceStarts permits ObjectCalls {
  PersistentCalls(Communicator core) {
    super(core);
  }

  /** A persistent {@link #allToAllW(List, List)}. */
  public PersistentRequest prepareAllToAllW(
      List<? extends Buffer> send, List<? extends Buffer> receive) {
    return prepare(call -> exchangeBuffers(call, send, receive));
  }

  /** A persistent {@link #barrier()}. */
  public PersistentRequest prepareBarrier() {
    return prepare(call -> call.check(Binding.barrier(core.handle(), call.request())));
  }

  /** A persistent {@link #broadcast(Buffer, int)}. */
  public PersistentRequest prepareBroadcast(Buffer data, int root) {
    return prepare(call -> Exchange.broadcast(core, call, data, root));
  }

  /** A persistent {@link #gather(Buffer, Buffer, int)}. */
  public PersistentRequest prepareGather(Buffer send, @Nullable Buffer receive, int root) {
    return prepare(
        call ->
            new Exchange(core, call, Binding.GATHER, false, root)
                .gather(given(send), receive, null));
  }

  /** A persistent {@link #gatherV(Buffer, Buffer, Blocks, int)}. */
  public PersistentRequest prepareGatherV(
      Buffer send, @Nullable Buffer receive, @Nullable Blocks blocks, int root) {
    return prepare(
        call ->
            new Exchange(core, call, Binding.GATHER, true, root)
                .gather(given(send), receive, blocks));
  }

  /** A persistent {@link #scatter(Buffer, Buffer, int)}. */
  public PersistentRequest prepareScatter(@Nullable Buffer send, Buffer receive, int root) {
    return prepare(
        call ->
            new Exchange(core, call, Binding.SCATTER, false, root)
                .scatter(send, null, given(receive)));
  }

  /** A persistent {@link #scatterV(Buffer, Buffer, Blocks, int)}. */
  public PersistentRequest prepareScatterV(
      @Nullable Buffer send, Buffer receive, @Nullable Blocks blocks, int root) {
    return prepare(
        call ->
            new Exchange(core, call, Binding.SCATTER, true, root)
                .scatter(send, blocks, given(receive)));
  }

  /** A persistent {@link #allGather(Buffer, Buffer)}. */
  public PersistentRequest prepareAllGather(Buffer send, Buffer receive) {
    return prepare(
        call ->
            new Exchange(core, call, Binding.ALL_GATHER, false, 0)
                .gather(given(send), receive, null));
  }

  /** A persistent {@link #allGatherV(Buffer, Buffer, Blocks)}. */
  public PersistentRequest prepareAllGatherV(Buffer send, Buffer receive, Blocks blocks) {
    return prepare(
        call ->
            new Exchange(core, call, Binding.ALL_GATHER, true, 0)
                .gather(given(send), receive, blocks));
  }

  /** A persistent {@link #allToAll(Buffer, Buffer)}. */
  public PersistentRequest prepareAllToAll(Buffer send, Buffer receive) {
    return prepare(
        call ->
            new Exchange(core, call, Binding.ALL_TO_ALL, false, 0)
                .allToAll(given(send), null, core.peers(), receive, null, core.peers()));
  }

  /** A persistent {@link #allToAllV(Buffer, Blocks, Buffer, Blocks)}. */
  public PersistentRequest prepareAllToAllV(
      Buffer send, Blocks sendBlocks, Buffer receive, Blocks receiveBlocks) {
    return prepare(
        call ->
            new Exchange(core, call, Binding.ALL_TO_ALL, true, 0)
                .allToAll(
                    given(send), sendBlocks, core.peers(), receive, receiveBlocks, core.peers()));
  }

  /** A persistent {@link #allReduce(Buffer, Op)}. */
  public PersistentRequest prepareAllReduce(Buffer data, Op op) {
    return prepare(call -> Reduce.toAll(core, call, null, data, op));
  }

  /** A persistent {@link #allReduce(Buffer, Buffer, Op)}. */
  public PersistentRequest prepareAllReduce(Buffer send, Buffer receive, Op op) {
    return prepare(call -> Reduce.toAll(core, call, given(send), receive, op));
  }

  /** A persistent {@link #reduce(Buffer, Buffer, Op, int)}. */
  public PersistentRequest prepareReduce(Buffer send, @Nullable Buffer receive, Op op, int root) {
    return prepare(call -> Reduce.toRoot(core, call, given(send), receive, op, root));
  }

  /** A persistent {@link #scan(Buffer, Buffer, Op)}. */
  public PersistentRequest prepareScan(Buffer send, Buffer receive, Op op) {
    return prepare(call -> Reduce.scan(core, call, Binding.SCAN, given(send), receive, op));
  }

  /** A persistent {@link #exclusiveScan(Buffer, Buffer, Op)}. */
  public PersistentRequest prepareExclusiveScan(Buffer send, Buffer receive, Op op) {
    return prepare(
        call -> Reduce.scan(core, call, Binding.EXCLUSIVE_SCAN, given(send), receive, op));
  }

  /** A persistent {@link #reduceScatter(Buffer, Buffer, Op)}. */
  public PersistentRequest prepareReduceScatter(Buffer send, Buffer receive, Op op) {
    return prepare(call -> Reduce.scattering(core, call, given(send), receive, null, op));
  }

  /** A persistent {@link #reduceScatterV(Buffer, Buffer, Blocks, Op)}. */
  public PersistentRequest prepareReduceScatterV(
      Buffer send, Buffer receive, Blocks blocks, Op op) {
    return prepare(call -> Reduce.scattering(core, call, given(send), receive, given(blocks), op));
  }
}
