package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.MemoryAccess;
import io.github.rankgauge.natives.Binding;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the collectives that move data and combine none. A null {@code send} means in place.
 */
final class Exchange {
  /**
   * One side of an exchange on this rank.
   *
   * @param count each block's size, unless there is a table
   * @param blocks how many blocks it has
   */
  private record Side(Span span, long count, int blocks, @Nullable Blocks table) {
    static Side whole(Span span) {
      return new Side(span, span.size(), 1, null);
    }
  }

  private final Communicator comm;
  private final Call call;
  private final int how;
  private final boolean varying;
  private final int root;

  /** {@code how} is one of the binding's kinds, and {@code varying} picks its v-form. */
  Exchange(Communicator comm, Call call, int how, boolean varying, int root) {
    this.comm = comm;
    this.call = call;
    this.how = how;
    this.varying = varying;
    this.root = comm.root(root);
  }

  static void broadcast(Communicator comm, Call call, Buffer data, int root) {
    Span span = call.spanOf(data);
    boolean sends = comm.isRoot(comm.root(root)) || root == Binding.NO_RANK;
    MemoryAccess access = call.collectiveAccess();
    Span used = sends ? call.readable(span, access) : call.writable(span, access, span.size());
    call.check(
        Binding.broadcast(
            used.address(), span.size(), call.typeOf(span), root, comm.handle(), call.request()));
    call.deliver(sends ? span : used, span, 0, span.size());
  }

  /** Gather and all-gather. In place, {@code receive} is what a rank that gathers nothing sends. */
  void gather(@Nullable Buffer send, @Nullable Buffer receive, @Nullable Blocks blocks) {
    if (how == Binding.GATHER && !comm.isRoot(root)) {
      run(Side.whole(call.spanOf(send == null ? receive : send)), null, false);
      return;
    }
    Span to = call.spanOf(receive);
    if (comm.isInter()) {
      // The two groups' blocks may differ, and a root has none of its own.
      Side own = how == Binding.GATHER ? null : Side.whole(call.spanOf(notInPlace(send)));
      run(own, divided(to, comm.peers(), blocks, null), false);
      return;
    }
    Span from = send == null ? null : call.spanOf(send);
    Side all = divided(to, comm.size(), blocks, from);
    if (from != null) {
      checkOwnBlock(from, all);
    }
    if (how == Binding.ALL_GATHER
        && blocks != null
        && blocks.isLarge()
        && call.request() == 0
        && !to.isSelection()) {
      gatherLarge(from, all, blocks);
    } else {
      run(from == null ? null : Side.whole(from), all, from == null);
    }
  }

  /** In place, {@code receive} is null, and {@code send} is where the other ranks receive. */
  void scatter(@Nullable Buffer send, @Nullable Blocks blocks, @Nullable Buffer receive) {
    if (!comm.isRoot(root)) {
      run(null, Side.whole(call.spanOf(receive == null ? send : receive)), false);
      return;
    }
    Span from = call.spanOf(send);
    if (comm.isInter()) {
      run(divided(from, comm.peers(), blocks, null), null, false);
      return;
    }
    Span to = receive == null ? null : call.spanOf(receive);
    Side all = divided(from, comm.size(), blocks, to);
    if (to != null) {
      checkOwnBlock(to, all);
    }
    run(all, to == null ? null : Side.whole(to), to == null);
  }

  /** All-to-all, among so many destinations and sources. */
  void allToAll(
      @Nullable Buffer send,
      @Nullable Blocks sendBlocks,
      int destinations,
      Buffer receive,
      @Nullable Blocks receiveBlocks,
      int sources) {
    Span to = call.spanOf(receive);
    Side outgoing =
        notInPlace(send) == null
            ? null
            : divided(call.spanOf(send), destinations, sendBlocks, null);
    Span oneBlock =
        outgoing == null || varying || destinations == 0 || comm.isInter()
            ? null
            : outgoing.span.slice(0, outgoing.count);
    Side incoming = divided(to, sources, receiveBlocks, oneBlock);
    if (outgoing != null && !varying && destinations == 0) {
      // Open MPI wants blocks of one size on both sides, even on a side that has none.
      outgoing = new Side(to.slice(0, 0), incoming.count, 0, null);
    }
    run(outgoing, incoming, outgoing == null);
  }

  void gatherFromNeighbors(Buffer send, Buffer receive, @Nullable Blocks blocks, int sources) {
    Span from = call.spanOf(send);
    run(Side.whole(from), divided(call.spanOf(receive), sources, blocks, from), false);
  }

  static long equalBlock(Call call, Span span, int blocks) {
    if (blocks > 0 && span.size() % blocks != 0) {
      throw call.refusal(
          "the buffer " + span + " does not divide into " + blocks + " equal blocks");
    }
    return blocks == 0 ? 0 : span.size() / blocks;
  }

  static void checkSameElements(Call call, Span from, Span to) {
    if (from.type().element() != to.type().element()) {
      throw differentTypes(call, from, to);
    }
  }

  static IllegalArgumentException differentTypes(Call call, Span from, Span to) {
    return call.refusal("the buffers " + from + " and " + to + " differ in type");
  }

  /**
   * By a table in a v-form; otherwise into blocks like {@code model}, or with none into equal ones.
   */
  private Side divided(Span span, int blocks, @Nullable Blocks table, @Nullable Span model) {
    if (model != null) {
      checkSameElements(call, model, span);
    }
    if (varying) {
      if (table == null) {
        throw new NullPointerException(comm.session().explain("the blocks are null"));
      }
      return new Side(span, 0, blocks, table.checkedFor(call, span, blocks));
    }
    if (model == null) {
      return equal(span, equalBlock(call, span, blocks), blocks);
    }
    long each = Math.max(1, span.type().dataBytes());
    long count = model.dataBytes() / each;
    if (model.dataBytes() % each != 0 || (blocks > 0 && count > span.size() / blocks)) {
      throw call.refusal(
          "the buffer "
              + span
              + " is too small for, or not made of, "
              + blocks
              + " blocks like "
              + model);
    }
    return equal(span, count, blocks);
  }

  private Side equal(Span span, long count, int blocks) {
    return needsTable()
        ? new Side(
            span, 0, blocks, Blocks.of(LongStream.generate(() -> count).limit(blocks).toArray()))
        : new Side(span, count, blocks, null);
  }

  /**
   * MPICH 4.0's persistent gather, scatter and all-gather go wrong when started again. Its v-forms
   * work.
   */
  private boolean needsTable() {
    return varying || (call.isPersistent() && how <= Binding.ALL_GATHER);
  }

  private @Nullable Buffer notInPlace(@Nullable Buffer send) {
    if (send == null && comm.isInter()) {
      throw call.refusal("an intercommunicator needs a buffer to send and one to receive into");
    }
    return send;
  }

  private void checkOwnBlock(Span own, Side all) {
    long count = all.table == null ? all.count : all.table.count(comm.rank());
    if (count * all.span.type().dataBytes() != own.dataBytes()) {
      throw call.refusal("this rank has " + own + ", but its block has " + count + " elements");
    }
  }

  /** A side that is null is in place, or else has no part on this rank. */
  private void run(@Nullable Side outgoing, @Nullable Side incoming, boolean inPlace) {
    Side any = Objects.requireNonNullElse(outgoing, incoming);
    if (outgoing != null && incoming != null) {
      checkSameElements(call, outgoing.span, incoming.span);
    }
    boolean withNeighbors = how >= Binding.NEIGHBOR_ALL_GATHER;
    // Open MPI's all-to-all in place copies on the host.
    MemoryAccess access =
        withNeighbors || (inPlace && how == Binding.ALL_TO_ALL)
            ? MemoryAccess.HOST
            : call.collectiveAccess();
    long absent = inPlace ? Binding.IN_PLACE : 0;
    long send =
        outgoing == null
            ? absent
            : (incoming == null
                    ? call.readable(outgoing.span, access)
                    : call.readableBeside(outgoing.span, incoming.span, access))
                .address();
    Span staging =
        incoming == null
            ? null
            : inPlace ? call.updatable(incoming.span, access) : stagingFor(incoming, access);
    long receive = staging == null ? absent : staging.address();
    long sendType = call.typeOf(any.span);
    long receiveType = incoming == null ? sendType : call.typeOf(incoming.span);
    int code =
        needsTable()
            ? Binding.exchangeBlocks(
                how,
                send,
                narrowCount(outgoing),
                tableOf(outgoing),
                sendType,
                receive,
                narrowCount(incoming),
                tableOf(incoming),
                receiveType,
                root,
                comm.handle(),
                call.request())
            : Binding.exchange(
                how,
                send,
                outgoing == null ? 0 : outgoing.count,
                sendType,
                receive,
                incoming == null ? 0 : incoming.count,
                receiveType,
                root,
                comm.handle(),
                call.request());
    call.check(code, any.span);
    if (incoming != null && staging != null) {
      deliver(staging, incoming);
    }
  }

  private void gatherLarge(@Nullable Span from, Side all, Blocks blocks) {
    Span staging = call.updatable(all.span, MemoryAccess.HOST);
    if (from != null && from.size() > 0) {
      if (from.isSelection()) {
        throw differentTypes(call, from, all.span);
      }
      call.readableBeside(from, all.span, MemoryAccess.HOST)
          .copyTo(staging.slice(blocks.offset(comm.rank()), from.size()), 0, from.size());
    }
    call.check(
        Binding.allGatherLarge(
            staging.address(), blocks.countsThenOffsets, call.typeOf(all.span), comm.handle()));
    deliver(staging, all);
  }

  /** A block stays as it was where a neighbour is absent, or a rank sends less. */
  private Span stagingFor(Side incoming, MemoryAccess access) {
    Blocks table = incoming.table;
    Span staging =
        call.writable(incoming.span, access, table == null ? incoming.count * incoming.blocks : 0);
    for (int block = 0;
        table != null && staging != incoming.span && block < incoming.blocks;
        block++) {
      call.prefill(staging, incoming.span, table.offset(block), table.count(block));
    }
    return staging;
  }

  private void deliver(Span staging, Side incoming) {
    Blocks table = incoming.table;
    if (table == null || staging == incoming.span) {
      call.deliver(staging, incoming.span, 0, incoming.count * incoming.blocks);
      return;
    }
    for (int block = 0; block < incoming.blocks; block++) {
      call.deliver(staging, incoming.span, table.offset(block), table.count(block));
    }
  }

  private long tableOf(@Nullable Side side) {
    return side == null || side.table == null ? 0 : side.table.table(call);
  }

  private int narrowCount(@Nullable Side side) {
    long count = side == null ? 0 : side.table == null ? side.count : side.blocks;
    if (count > Integer.MAX_VALUE) {
      throw Blocks.tooLarge(call);
    }
    return (int) count;
  }
}
