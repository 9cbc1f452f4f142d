package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.MemoryAccess;
import io.github.rankgauge.natives.Binding;
import java.lang.ref.Reference;

/**
 * The part of {@link Comm} that puts several buffers into one of bytes. Each has less than 2 GiB.
 */
abstract sealed class PackingCalls extends ObjectCalls permits LabelCalls {
  PackingCalls(Communicator core) {
    super(core);
  }

  /** The bytes that {@link #pack} needs for a buffer. */
  public int packedSize(Buffer data) {
    try (Call call = core.call()) {
      return packedSize(call, call.spanOf(data));
    }
  }

  /** Writes a buffer's elements from a position on, and returns the position after them. */
  public long pack(Buffer data, Bytes packed, long position) {
    try (Call call = core.call()) {
      Span span = call.spanOf(data);
      Span part = partFor(call, span, packed, position);
      Span written = call.writable(part, MemoryAccess.HOST);
      long bytes =
          copy(
              call,
              true,
              span,
              call.readableBeside(span, part, MemoryAccess.HOST),
              written,
              part.size());
      call.deliver(written, part, 0, bytes);
      return position + bytes;
    }
  }

  /** Fills a buffer with what was packed at a position, and returns the position after that. */
  public long unpack(Bytes packed, long position, Buffer data) {
    try (Call call = core.call()) {
      Span span = call.spanOf(data);
      Span part = partFor(call, span, packed, position);
      Span written = call.writable(span, MemoryAccess.HOST);
      long bytes =
          copy(
              call,
              false,
              span,
              written,
              call.readableBeside(part, span, MemoryAccess.HOST),
              part.size());
      call.deliver(written, span, 0, span.size());
      return position + bytes;
    }
  }

  private long copy(Call call, boolean packs, Span span, Span elements, Span packed, long bytes) {
    // MPICH refuses the null address of an empty buffer.
    if (bytes == 0) {
      return 0;
    }
    int code =
        Binding.pack(
            packs,
            elements.address(),
            (int) span.size(),
            call.typeOf(span),
            packed.address(),
            (int) bytes,
            core.handle(),
            call.out());
    Reference.reachabilityFence(packed);
    call.check(code, span);
    return call.word(0);
  }

  private Span partFor(Call call, Span span, Bytes packed, long position) {
    Span all = call.spanOf(packed);
    int bytes = packedSize(call, span);
    if (position < 0 || position > all.size() - bytes) {
      throw call.refusal(
          "%d bytes from %d on are not among the %d packed ones"
              .formatted(bytes, position, all.size()));
    }
    return all.slice(position, bytes);
  }

  private int packedSize(Call call, Span span) {
    if (Math.max(span.dataBytes(), span.size()) > Integer.MAX_VALUE) {
      throw call.refusal("MPI packs less than 2 GiB at once. Pack slices of " + span);
    }
    call.check(Binding.packedSize((int) span.size(), call.typeOf(span), core.handle(), call.out()));
    return (int) call.word(0);
  }
}
