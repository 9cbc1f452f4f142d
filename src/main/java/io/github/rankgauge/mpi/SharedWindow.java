package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Buffers;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.Boot;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * Memory that the ranks of a node share. Their parts follow each other in the order of their ranks.
 *
 * @param <B> the kind of buffer
 */
public final class SharedWindow<B extends Buffer> implements AutoCloseable {
  private final Communicator comm;
  private final Class<B> type;
  private final Blocks parts;
  private final Buffer all;

  SharedWindow(Communicator parent, Class<B> type, long size) {
    Primitive element = Buffers.elementOf(type);
    if (Nodes.of(parent).count() > 1) {
      throw parent.session().refusal("the ranks are on several nodes. Use splitByNode first.");
    }
    this.type = type;
    try (Call call = parent.call()) {
      parts = Blocks.of(parent.share(size));
      long bytes = Span.bytesOf(element, parts.extent());
      // The ranks' control groups may differ, and all must refuse alike.
      if (Arrays.stream(parent.share(Boot.physicalMemory())).allMatch(limit -> bytes > limit)) {
        throw call.refusal(bytes + " bytes are more than this node has for the job");
      }
      all =
          Buffers.over(
              parent.size() == 1 || bytes == 0
                  ? Span.allocate(element, parts.extent())
                  : allocate(parent, call, element, bytes));
    }
    comm = parent.duplicate();
  }

  /** This rank's part. */
  public B local() {
    return of(comm.rank());
  }

  /** A rank's part. */
  public B of(int rank) {
    return type.cast(all.slice(parts.offset(comm.member(rank)), parts.count(rank)));
  }

  /** All parts as one buffer. */
  public B all() {
    return type.cast(all.slice(0, all.size()));
  }

  /** Returns when every rank has called it, and can see what all wrote before. Collective. */
  public void fence() {
    try (Call call = comm.call()) {
      VarHandle.fullFence();
      call.check(Binding.barrier(comm.handle(), 0));
      VarHandle.fullFence();
    }
  }

  /** Closes this rank's buffers. The memory lasts until every rank has closed. */
  @Override
  public void close() {
    all.close();
    comm.close();
  }

  @Override
  public String toString() {
    return "SharedWindow[" + Span.of(all) + "]";
  }

  /**
   * MPI unmaps a window when it is freed, which could crash a thread that still reads it, and
   * freeing waits for all ranks. So each rank maps the memory a second time, and MPI's window goes
   * at once.
   */
  private Span allocate(Communicator parent, Call call, Primitive element, long bytes) {
    call.check(
        Binding.createSharedWindow(parent.rank() == 0 ? bytes : 0, parent.handle(), call.out()));
    long window = call.word(0);
    long address = Boot.mapAgain(call.word(1), bytes);
    Span mapped = address == 0 ? null : Span.ofMapping(element, address, parts.extent());
    boolean failed = parent.onAnyRank(call, mapped == null);
    call.check(Binding.freeWindow(window));
    if (failed || mapped == null) {
      throw new MpiException(parent.session().explain("this MPI's shared memory cannot be mapped"));
    }
    return mapped;
  }
}
