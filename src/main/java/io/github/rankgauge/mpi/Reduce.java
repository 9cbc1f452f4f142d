package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Buffers;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.MemoryAccess;
import io.github.rankgauge.mpi.internal.UserOperator;
import io.github.rankgauge.natives.Binding;
import java.lang.ref.Reference;
import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;

/** Carries out the reductions. A null {@code send} means in place. */
final class Reduce {
  /** Beside the binding's own kinds. */
  static final int ALL = -1;

  private Reduce() {}

  static void toAll(Communicator comm, Call call, @Nullable Buffer send, Buffer receive, Op op) {
    Span to = call.spanOf(receive);
    if (send == null && comm.isInter()) {
      // MPI has no such call in place, so the buffer is copied for overlapping itself.
      elementwise(comm, call, ALL, to, to, op);
      return;
    }
    Span from = send == null ? to : call.spanOf(send);
    boolean direct =
        !to.needsStaging()
            && !to.isReadOnly()
            && (send == null || !(from.needsStaging() || from.overlaps(to)));
    if (!direct || op.user != null || from.type() != to.type() || from.size() > to.size()) {
      elementwise(comm, call, ALL, send == null ? null : from, to, op);
      return;
    }
    // The inner loop of many a solver, so it is kept small enough for the JIT to inline.
    long type = call.typeOf(to);
    long sent = send == null ? Binding.IN_PLACE : from.address();
    int code =
        Binding.allReduce(
            sent,
            to.address(),
            from.size(),
            type,
            op.handleFor(to.type(), type, call),
            comm.handle(),
            call.request());
    Reference.reachabilityFence(from);
    call.check(code, to);
  }

  static void scan(
      Communicator comm, Call call, int how, @Nullable Buffer send, Buffer receive, Op op) {
    elementwise(
        comm.requireIntra(),
        call,
        how,
        send == null ? null : call.spanOf(send),
        call.spanOf(receive),
        op);
  }

  /** Replaces {@code later} with {@code earlier} combined with it, on this rank alone. */
  static void locally(Communicator self, Call call, Buffer earlier, Buffer later, Op op) {
    Span from = call.spanOf(earlier);
    Span to = call.spanOf(later);
    checkFits(call, from, to, from.size());
    long sent = call.readableBeside(from, to, MemoryAccess.HOST).address();
    Span staging = call.updatable(to, MemoryAccess.HOST);
    run(self, call, Binding.REDUCE_LOCALLY, sent, staging.address(), from.size(), from, op, 0);
    call.deliver(staging, to, 0, from.size());
  }

  /** The kinds in which every rank gives and gets as many elements. */
  private static void elementwise(
      Communicator comm, Call call, int how, @Nullable Span send, Span to, Op op) {
    Span from = send == null ? to : send;
    checkFits(call, from, to, from.size());
    MemoryAccess access = accessOf(call, op);
    long sent = send == null ? Binding.IN_PLACE : call.readableBeside(from, to, access).address();
    Span staging =
        send == null ? call.updatable(to, access) : call.writable(to, access, from.size());
    run(comm, call, how, sent, staging.address(), from.size(), from, op, 0);
    boolean getsNothing = how == Binding.EXCLUSIVE_SCAN && comm.rank() == 0;
    call.deliver(staging, to, 0, getsNothing ? 0 : from.size());
  }

  /** In place, {@code receive} is what the other ranks send. */
  static void toRoot(
      Communicator comm,
      Call call,
      @Nullable Buffer send,
      @Nullable Buffer receive,
      Op op,
      int root) {
    MemoryAccess access = accessOf(call, op);
    if (!comm.isRoot(comm.root(root))) {
      Span from = call.spanOf(send == null ? receive : send);
      run(
          comm,
          call,
          Binding.REDUCE,
          call.readable(from, access).address(),
          0,
          from.size(),
          from,
          op,
          root);
      return;
    }
    Span to = call.spanOf(receive);
    Span from = send == null || comm.isInter() ? to : call.spanOf(send);
    checkFits(call, from, to, from.size());
    // In place, this copies: MPI would need a scratch buffer for the root's own part anyway.
    long sent = call.readableBeside(from, to, access).address();
    Span staging = call.writable(to, access, from.size());
    run(comm, call, Binding.REDUCE, sent, staging.address(), from.size(), from, op, root);
    call.deliver(staging, to, 0, from.size());
  }

  /** With no blocks, they are equal. */
  static void scattering(
      Communicator comm,
      Call call,
      @Nullable Buffer send,
      Buffer receive,
      @Nullable Blocks blocks,
      Op op) {
    Span to = call.spanOf(receive);
    Span from = send == null ? to : call.spanOf(send);
    long own =
        blocks == null
            ? Exchange.equalBlock(call, from, comm.size())
            : blocks.checkedFor(call, from, comm.size()).count(comm.rank());
    if (blocks != null && !blocks.isPacked()) {
      throw call.refusal("the blocks must follow each other, with no gaps");
    }
    if (own > Integer.MAX_VALUE) {
      throw call.refusal("a block may have " + Integer.MAX_VALUE + " elements");
    }
    checkFits(call, from, to, own);
    if (op.takesWholeBuffers()) {
      scatterWhole(comm.requireIntra(), call, from, to, blocks, own, op);
      return;
    }
    long table = blocks == null ? 0 : blocks.table(call);
    // Open MPI's CUDA component leaves the form with counts to code that works on the host.
    long sent = call.readableBeside(from, to, MemoryAccess.HOST).address();
    Span staging = call.writable(to, MemoryAccess.HOST, own);
    int how = blocks == null ? Binding.REDUCE_SCATTER : Binding.REDUCE_SCATTER_V;
    run(comm, call, how, sent, staging.address(), blocks == null ? own : table, from, op, 0);
    call.deliver(staging, to, 0, own);
  }

  /** MPI would reduce block by block, so every rank gets the whole result and keeps its block. */
  private static void scatterWhole(
      Communicator comm, Call call, Span from, Span to, @Nullable Blocks blocks, long own, Op op) {
    checkLayout(call, from, op);
    call.checkWritable(to);
    long count = blocks == null ? from.size() : blocks.extent();
    long offset = own == 0 ? 0 : blocks == null ? own * comm.rank() : blocks.offset(comm.rank());
    Span all = call.scratchBuffer(from.layout(), count);
    call.prefill(all, from, 0, count);
    run(comm, call, ALL, Binding.IN_PLACE, all.address(), count, from, op, 0);
    call.deliver(all.slice(offset, own), to, 0, own);
  }

  /** Reduces the call's second word into its first. */
  static void word(Communicator comm, Call call, Primitive layout, Op op) {
    if (op.user != null) {
      // Finding out whether an operator has failed would overwrite the call's words.
      Span value = Span.allocate(Primitive.LONG, 1);
      ((LongBuffer) value.chunkAt(0)).put(0, call.word(1));
      toAll(comm, call, null, Buffers.over(Span.borrow(layout, value.address(), 1)), op);
      call.words().putLong(0, ((LongBuffer) value.chunkAt(0)).get(0));
      value.close();
      return;
    }
    long type = call.typeOf(layout);
    call.check(
        Binding.allReduce(
            call.out() + Long.BYTES,
            call.out(),
            1,
            type,
            op.handleFor(layout, type, call),
            comm.handle(),
            0));
  }

  private static void run(
      Communicator comm,
      Call call,
      int how,
      long send,
      long receive,
      long count,
      Span from,
      Op op,
      int root) {
    if (op.user == null) {
      long type = call.typeOf(from);
      call.check(
          callMpi(
              comm,
              call,
              how,
              send,
              receive,
              count,
              type,
              op.handleFor(from.type(), type, call),
              root),
          from);
      return;
    }
    checkLayout(call, from, op);
    UserOperator.Use use = op.user.use(call, count);
    if (call.isPersistent()) {
      call.beforehand(use::forgetFailure);
    }
    int code =
        callMpi(comm, call, how, send, receive, use.count(count), use.datatype(), use.op(), root);
    call.onRelease(use::close);
    call.check(code, from);
    boolean blocking = call.request() == 0 && how != Binding.REDUCE_LOCALLY;
    call.afterwards(
        () -> {
          // The others' results are wrong too, and they could not know.
          if (blocking ? comm.onAnyRank(call, use.hasFailed()) : use.hasFailed()) {
            throw use.failure();
          }
        });
  }

  private static int callMpi(
      Communicator comm,
      Call call,
      int how,
      long send,
      long receive,
      long count,
      long type,
      long op,
      int root) {
    return how == ALL
        ? Binding.allReduce(send, receive, count, type, op, comm.handle(), call.request())
        : Binding.reduce(how, send, receive, count, type, op, root, comm.handle(), call.request());
  }

  /** An operator in Java reads the host's memory alone. */
  private static MemoryAccess accessOf(Call call, Op op) {
    return op.user == null ? call.collectiveAccess() : MemoryAccess.HOST;
  }

  private static void checkLayout(Call call, Span from, Op op) {
    if (op.user != null && op.user.layout() != from.type()) {
      throw call.refusal(op + " does not apply to " + from.type() + " values");
    }
  }

  private static void checkFits(Call call, Span from, Span to, long needed) {
    if (from.type() != to.type()) {
      throw Exchange.differentTypes(call, from, to);
    }
    if (to.size() < needed) {
      throw call.refusal("the receive buffer " + to + " is too small for " + needed + " elements");
    }
  }
}
