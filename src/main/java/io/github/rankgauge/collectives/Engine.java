package io.github.rankgauge.collectives;

import io.github.rankgauge.memory.Longs;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.Blocks;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.Datatypes;
import io.github.rankgauge.mpi.internal.MemoryAccess;
import io.github.rankgauge.mpi.internal.Operators;
import io.github.rankgauge.natives.Binding;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** Checks a call's buffers, and hands their bytes to the native algorithms. */
final class Engine {

  final Geometry geometry;

  private final long handle;
  private final int rank;
  private final int size;

  /** Each block's bytes and then its offset, kept from call to call. */
  private final Longs table;

  private @Nullable Blocks tabulated;
  private long tabulatedUnit;
  private boolean tabulatedPacked;
  private long tabulatedBytes;

  /** Collective, on a communicator that nothing else uses. */
  Engine(Communicator comm) {
    rank = comm.rank();
    size = comm.size();
    table = Memory.host().longs(2L * size);
    try (Call call = comm.call()) {
      call.check(Binding.createEngine(comm.handle(), call.out()));
      handle = call.word(0);
      geometry = new Geometry(size, (int) call.word(1), (int) call.word(2), call.word(3) != 0);
    }
  }

  void free(boolean mpiRuns) {
    Binding.freeEngine(handle, mpiRuns);
  }

  /** Checks an allgather's arguments, and returns the mean bytes of a block. */
  long prepareGather(Call call, @Nullable Span from, Span to, Blocks blocks) {
    if (blocks.size() != size) {
      throw call.refusal(size + " ranks need as many blocks, not " + blocks.size());
    } else if (blocks.extent() > to.size()) {
      throw call.refusal("the buffer " + to + " is too small for blocks up to " + blocks.extent());
    }
    long unit = to.type().dataBytes();
    if (from != null && from.type().element() != to.type().element()) {
      throw call.refusal("the buffers " + from + " and " + to + " differ in type");
    } else if (from != null && from.dataBytes() != blocks.count(rank) * unit) {
      throw call.refusal(
          "this rank has " + from + ", but its block has " + blocks.count(rank) + " elements");
    }
    tabulate(blocks, unit, !isDense(to));
    return tabulatedBytes / size;
  }

  /** Follows {@link #prepareGather}. With no {@code from}, it is in place. */
  int allGather(
      Call call, Choice choice, @Nullable Span from, Span to, Blocks blocks, boolean equal) {
    int algorithm = choice.algorithm().id();
    if (algorithm < Binding.BY_LIBRARY) {
      Binding.setEngineParameters(
          handle, choice.segmentSize(), choice.treeFanout(), choice.chainFanout());
    }
    Span staging =
        from == null ? call.updatable(to, MemoryAccess.HOST) : call.writable(to, MemoryAccess.HOST);
    for (int block = 0; from != null && to.needsStaging() && block < size; block++) {
      call.prefill(staging, to, blocks.offset(block), blocks.count(block));
    }
    Span own = from == null ? null : call.readableBeside(from, to, MemoryAccess.HOST);
    if (from != null && own != null && own.size() > from.size()) {
      own = own.slice(0, from.size());
    }
    int code;
    if (isDense(to) && (own == null || isDense(own))) {
      code =
          Binding.engineAllGather(
              handle,
              algorithm,
              own == null ? Binding.IN_PLACE : own.address(),
              staging.address(),
              Span.of(table).address(),
              equal);
    } else {
      code = allGatherPacked(call, algorithm, own, staging, blocks, equal);
    }
    Reference.reachabilityFence(own);
    for (int block = 0; to.needsStaging() && block < size; block++) {
      call.deliver(staging, to, blocks.offset(block), blocks.count(block));
    }
    Reference.reachabilityFence(staging);
    return code;
  }

  int allReduce(Call call, Choice choice, @Nullable Span from, Span to, Op op) {
    long count = from == null ? to.size() : from.size();
    Span own = from == null ? null : call.readableBeside(from, to, MemoryAccess.HOST);
    Span staging =
        from == null ? call.updatable(to, MemoryAccess.HOST) : resultFor(call, choice, to, count);
    int code =
        allReduce(
            choice,
            own == null ? Binding.IN_PLACE : own.address(),
            staging.address(),
            count,
            (Primitive) to.type(),
            op);
    Reference.reachabilityFence(own);
    call.deliver(staging, to, 0, code == 0 ? count : 0);
    return code;
  }

  int allReduce(Choice choice, long send, long receive, long count, Primitive type, Op op) {
    return Binding.engineAllReduce(
        handle,
        choice.algorithm().id(),
        send,
        receive,
        count,
        Datatypes.idOf(type),
        Operators.idOf(op));
  }

  /** Only the root has {@code to}. */
  int reduce(Call call, Choice choice, Span from, @Nullable Span to, Op op, int root) {
    Span own =
        to == null
            ? call.readable(from, MemoryAccess.HOST)
            : call.readableBeside(from, to, MemoryAccess.HOST);
    Span staging = to == null ? null : resultFor(call, choice, to, from.size());
    int code =
        Binding.engineReduce(
            handle,
            choice.algorithm().id(),
            own.address(),
            staging == null ? 0 : staging.address(),
            from.size(),
            Datatypes.idOf((Primitive) from.type()),
            Operators.idOf(op),
            root);
    Reference.reachabilityFence(own);
    if (to != null && staging != null) {
      call.deliver(staging, to, 0, code == 0 ? from.size() : 0);
    }
    return code;
  }

  int reduceScatter(Call call, Choice choice, Span from, Span to, long count, Op op) {
    Span own = call.readableBeside(from, to, MemoryAccess.HOST);
    Span staging = resultFor(call, choice, to, count);
    int code =
        Binding.engineReduceScatter(
            handle,
            choice.algorithm().id(),
            own.address(),
            staging.address(),
            count,
            Datatypes.idOf((Primitive) from.type()),
            Operators.idOf(op));
    Reference.reachabilityFence(own);
    call.deliver(staging, to, 0, code == 0 ? count : 0);
    return code;
  }

  /** All blocks together fill {@code count} elements of {@code to}. */
  int allToAll(Call call, Choice choice, Span from, Span to, long count) {
    Span own = call.readableBeside(from, to, MemoryAccess.HOST);
    Span staging = call.writable(to, MemoryAccess.HOST, count);
    Span sent = isDense(from) ? own : packed(call, own.slice(0, from.size()));
    Span received = isDense(to) ? staging : packed(call, staging.slice(0, count));
    int code =
        Binding.engineAllToAll(
            handle,
            choice.algorithm().id(),
            sent.address(),
            received.address(),
            from.dataBytes() / size);
    Reference.reachabilityFence(own);
    if (!isDense(to)) {
      repack(call, false, staging.slice(0, count), received.address());
    }
    call.deliver(staging, to, 0, count);
    return code;
  }

  int broadcast(Call call, Choice choice, Span data, int root) {
    // A staging buffer may be larger than the user's.
    Span whole =
        root == rank
            ? call.readable(data, MemoryAccess.HOST)
            : call.writable(data, MemoryAccess.HOST, data.size());
    Span staging = data.needsStaging() ? whole.slice(0, data.size()) : data;
    // On every rank, so that what a shorter root does not send stays as it was.
    Span bytes = isDense(staging) ? staging : packed(call, staging);
    int code =
        Binding.engineBroadcast(
            handle, choice.algorithm().id(), bytes.address(), staging.dataBytes(), root);
    if (root != rank && !isDense(staging)) {
      repack(call, false, staging, bytes.address());
    }
    call.deliver(root == rank ? data : staging, data, 0, data.size());
    return code;
  }

  int barrier(Choice choice) {
    return Binding.engineBarrier(handle, choice.algorithm().id());
  }

  /** Ranks may lay the same data out differently, so what travels has no gaps. */
  private int allGatherPacked(
      Call call, int algorithm, @Nullable Span own, Span staging, Blocks blocks, boolean equal) {
    boolean staged = !isDense(staging);
    Span all = staged ? call.scratchBuffer(Primitive.BYTE, tabulatedBytes) : staging;
    Span ownBytes = call.scratchBuffer(Primitive.BYTE, own == null ? 0 : own.dataBytes());
    // All blocks, so that one stays as it was where its rank sends less.
    for (int block = 0; staged && block < size; block++) {
      repack(call, true, blockOf(staging, blocks, block), all.address() + table.get(size + block));
    }
    if (own != null) {
      repack(call, true, own, ownBytes.address());
    }
    int code =
        Binding.engineAllGather(
            handle,
            algorithm,
            own == null ? Binding.IN_PLACE : ownBytes.address(),
            all.address(),
            Span.of(table).address(),
            equal);
    for (int block = 0; staged && block < size; block++) {
      repack(call, false, blockOf(staging, blocks, block), all.address() + table.get(size + block));
    }
    return code;
  }

  /** The shared path writes all of a result or fails, so it needs nothing copied in. */
  private static Span resultFor(Call call, Choice choice, Span to, long count) {
    return call.writable(to, MemoryAccess.HOST, choice.algorithm() == Algorithm.SHARED ? 0 : count);
  }

  private Span packed(Call call, Span unpacked) {
    Span bytes = call.scratchBuffer(Primitive.BYTE, unpacked.dataBytes());
    repack(call, true, unpacked, bytes.address());
    return bytes;
  }

  private static Span blockOf(Span span, Blocks blocks, int block) {
    return span.slice(blocks.count(block) == 0 ? 0 : blocks.offset(block), blocks.count(block));
  }

  private void repack(Call call, boolean packs, Span unpacked, long packed) {
    if (unpacked.dataBytes() > 0) {
      call.check(
          Binding.repack(
              handle,
              packs,
              unpacked.address(),
              unpacked.size(),
              call.typeOf(unpacked),
              packed,
              unpacked.dataBytes()),
          unpacked);
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void tabulate(Blocks blocks, long unit, boolean packed) {
    if (blocks == tabulated && unit == tabulatedUnit && packed == tabulatedPacked) {
      return;
    }
    tabulatedBytes = 0;
    for (int block = 0; block < size; block++) {
      long bytes = blocks.count(block) * unit;
      table.set(block, bytes);
      table.set(
          size + block, packed ? tabulatedBytes : bytes == 0 ? 0 : blocks.offset(block) * unit);
      tabulatedBytes += bytes;
    }
    tabulated = blocks;
    tabulatedUnit = unit;
    tabulatedPacked = packed;
  }

  private static boolean isDense(Span span) {
    return !span.isSelection() && span.type().dataBytes() == span.type().extent();
  }
}
