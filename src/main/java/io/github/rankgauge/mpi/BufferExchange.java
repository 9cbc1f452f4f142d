package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.MemoryAccess;
import io.github.rankgauge.natives.Binding;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;

/**
 * Carries out the w-forms, in which each peer has a buffer of its own.
 *
 * @param neighbors the most that a rank has on either side, or 0 with no topology
 */
record BufferExchange(
    Communicator comm, boolean withNeighbors, int destinations, int sources, int neighbors) {
  void run(Call call, List<? extends Buffer> send, List<? extends Buffer> receive) {
    List<Span> outgoing = spansOf(call, send, destinations);
    List<Span> incoming = spansOf(call, receive, sources);
    Span[] used = new Span[destinations + sources];
    for (int i = 0; i < destinations; i++) {
      Span span = outgoing.get(i);
      used[i] =
          incoming.stream().anyMatch(span::overlaps)
              ? call.copyOf(span)
              : call.readable(span, MemoryAccess.HOST);
    }
    for (int i = 0; i < sources; i++) {
      used[destinations + i] =
          call.writable(incoming.get(i), MemoryAccess.HOST, incoming.get(i).size());
    }
    long[] blocks = new long[3 * used.length + 1];
    for (int i = 0; i < used.length; i++) {
      Span span = i < destinations ? outgoing.get(i) : incoming.get(i - destinations);
      System.arraycopy(
          new long[] {used[i].address(), span.size(), call.typeOf(span)}, 0, blocks, 3 * i, 3);
    }
    int slots = Math.max(Math.max(comm.size(), comm.peers()), neighbors);
    long tables = call.scratchBuffer(Primitive.BYTE, Binding.tableBytes(slots)).address();
    int code =
        Binding.exchangeBuffers(
            withNeighbors,
            destinations,
            sources,
            blocks,
            slots,
            tables,
            comm.handle(),
            call.request());
    call.onRelease(() -> Binding.freeTables(slots, tables));
    Reference.reachabilityFence(outgoing);
    call.check(code);
    for (int i = 0; i < sources; i++) {
      call.deliver(used[destinations + i], incoming.get(i), 0, incoming.get(i).size());
    }
  }

  private static List<Span> spansOf(Call call, List<? extends Buffer> buffers, int peers) {
    if (buffers.size() != peers) {
      throw call.refusal(peers + " ranks need as many buffers, not " + buffers.size());
    }
    return Arrays.stream(buffers.toArray(new Buffer[0])).map(call::spanOf).toList();
  }
}
