package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import java.util.List;

/**
 * A communicator whose ranks have neighbours. In its collectives, block i is that of source or
 * destination i; the block of {@link Comm#NO_RANK} is left alone.
 */
public sealed class GraphComm extends Comm permits CartesianComm {
  private final int[] sources;
  private final int[] destinations;

  GraphComm(Communicator core, int[] sources, int[] destinations) {
    super(core);
    this.sources = sources;
    this.destinations = destinations;
  }

  /** The ranks that this one receives from. */
  public int[] sources() {
    return sources.clone();
  }

  /** The ranks that this one sends to. */
  public int[] destinations() {
    return destinations.clone();
  }

  /** Sends the buffer to every destination, and receives a block from each source. */
  public void neighborAllGather(Buffer send, Buffer receive) {
    try (Call call = core.call()) {
      new Exchange(core, call, Binding.NEIGHBOR_ALL_GATHER, false, 0)
          .gatherFromNeighbors(send, receive, null, sources.length);
    }
  }

  /** Sends the buffer to every destination, and receives into each source's block. */
  public void neighborAllGatherV(Buffer send, Buffer receive, Blocks blocks) {
    try (Call call = core.call()) {
      new Exchange(core, call, Binding.NEIGHBOR_ALL_GATHER, true, 0)
          .gatherFromNeighbors(send, receive, blocks, sources.length);
    }
  }

  /** Sends an equal block to each destination, and receives one from each source. */
  public void neighborAllToAll(Buffer send, Buffer receive) {
    try (Call call = core.call()) {
      exchangeEqual(call, given(send), receive);
    }
  }

  /** Sends each destination its block, and receives into each source's. */
  public void neighborAllToAllV(
      Buffer send, Blocks sendBlocks, Buffer receive, Blocks receiveBlocks) {
    try (Call call = core.call()) {
      exchangeBlocks(call, given(send), sendBlocks, receive, given(receiveBlocks));
    }
  }

  /** Sends each destination its buffer, and receives into each source's. */
  public void neighborAllToAllW(List<? extends Buffer> send, List<? extends Buffer> receive) {
    try (Call call = core.call()) {
      exchangeWithNeighbors(call, given(send), given(receive));
    }
  }

  /** Begins {@link #neighborAllToAllW}. */
  public Request startNeighborAllToAllW(
      List<? extends Buffer> send, List<? extends Buffer> receive) {
    return start(call -> exchangeWithNeighbors(call, given(send), given(receive)));
  }

  /** Begins {@link #neighborAllGather(Buffer, Buffer)}. */
  public Request startNeighborAllGather(Buffer send, Buffer receive) {
    return start(
        call ->
            new Exchange(core, call, Binding.NEIGHBOR_ALL_GATHER, false, 0)
                .gatherFromNeighbors(send, receive, null, sources.length));
  }

  /** Begins {@link #neighborAllGatherV(Buffer, Buffer, Blocks)}. */
  public Request startNeighborAllGatherV(Buffer send, Buffer receive, Blocks blocks) {
    return start(
        call ->
            new Exchange(core, call, Binding.NEIGHBOR_ALL_GATHER, true, 0)
                .gatherFromNeighbors(send, receive, blocks, sources.length));
  }

  /** Begins {@link #neighborAllToAll(Buffer, Buffer)}. */
  public Request startNeighborAllToAll(Buffer send, Buffer receive) {
    return start(call -> exchangeEqual(call, given(send), receive));
  }

  /** Begins {@link #neighborAllToAllV(Buffer, Blocks, Buffer, Blocks)}. */
  public Request startNeighborAllToAllV(
      Buffer send, Blocks sendBlocks, Buffer receive, Blocks receiveBlocks) {
    return start(
        call -> exchangeBlocks(call, given(send), sendBlocks, receive, given(receiveBlocks)));
  }

  /** A persistent {@link #neighborAllToAllW(List, List)}. */
  public PersistentRequest prepareNeighborAllToAllW(
      List<? extends Buffer> send, List<? extends Buffer> receive) {
    return prepare(call -> exchangeWithNeighbors(call, given(send), given(receive)));
  }

  /** A persistent {@link #neighborAllGather(Buffer, Buffer)}. */
  public PersistentRequest prepareNeighborAllGather(Buffer send, Buffer receive) {
    return prepare(
        call ->
            new Exchange(core, call, Binding.NEIGHBOR_ALL_GATHER, false, 0)
                .gatherFromNeighbors(send, receive, null, sources.length));
  }

  /** A persistent {@link #neighborAllGatherV(Buffer, Buffer, Blocks)}. */
  public PersistentRequest prepareNeighborAllGatherV(Buffer send, Buffer receive, Blocks blocks) {
    return prepare(
        call ->
            new Exchange(core, call, Binding.NEIGHBOR_ALL_GATHER, true, 0)
                .gatherFromNeighbors(send, receive, blocks, sources.length));
  }

  /** A persistent {@link #neighborAllToAll(Buffer, Buffer)}. */
  public PersistentRequest prepareNeighborAllToAll(Buffer send, Buffer receive) {
    return prepare(call -> exchangeEqual(call, given(send), receive));
  }

  /** A persistent {@link #neighborAllToAllV(Buffer, Blocks, Buffer, Blocks)}. */
  public PersistentRequest prepareNeighborAllToAllV(
      Buffer send, Blocks sendBlocks, Buffer receive, Blocks receiveBlocks) {
    return prepare(
        call -> exchangeBlocks(call, given(send), sendBlocks, receive, given(receiveBlocks)));
  }

  @Override
  int mostNeighbors() {
    return Math.max(sources.length, destinations.length);
  }

  void exchangeWithNeighbors(
      Call call, List<? extends Buffer> send, List<? extends Buffer> receive) {
    new BufferExchange(core, true, destinations.length, sources.length, mostNeighbors())
        .run(call, send, receive);
  }

  void exchangeEqual(Call call, Buffer send, Buffer receive) {
    new Exchange(core, call, Binding.NEIGHBOR_ALL_TO_ALL, false, 0)
        .allToAll(send, null, destinations.length, receive, null, sources.length);
  }

  void exchangeBlocks(
      Call call, Buffer send, Blocks sendBlocks, Buffer receive, Blocks receiveBlocks) {
    new Exchange(core, call, Binding.NEIGHBOR_ALL_TO_ALL, true, 0)
        .allToAll(send, sendBlocks, destinations.length, receive, receiveBlocks, sources.length);
  }

  @Override
  Comm duplicateOver(Communicator made) {
    return new GraphComm(made, sources, destinations);
  }
}
