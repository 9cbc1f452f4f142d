package io.github.rankgauge.mpi;

import io.github.rankgauge.cuda.Cuda;
import io.github.rankgauge.cuda.Device;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Layout;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.natives.Pause;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Moves large device buffers through an MPI that is not CUDA-aware. It cuts them into pieces, so
 * that the copies to and from the devices run while MPI carries another piece.
 *
 * <p>{@link Comm} cannot do that, since its message must match whatever receives it. Here both ends
 * use the pipeline, with buffers in any memory. One thread uses it at a time.
 */
public final class Pipeline implements AutoCloseable {
  private static final long USUAL_PIECE = 1 << 20;
  private static final long LARGEST_PIECE = 1 << 30;

  private final Comm comm;
  private final long pieceBytes;
  private final Map<Kind, ChunkStager> stagers = new HashMap<>();

  private record Kind(Layout layout, int device, boolean outgoing) {}

  private Pipeline(Comm comm, long pieceBytes) {
    this.comm = comm;
    this.pieceBytes = pieceBytes;
  }

  /** One with pieces of 1 MiB. Collective. */
  public static Pipeline on(Comm comm) {
    return on(comm, USUAL_PIECE);
  }

  /** One with pieces of this size, which all ranks give. Collective. */
  public static Pipeline on(Comm comm, long pieceBytes) {
    try (Pause pause = new Pause()) {
      if (Arrays.stream(comm.core.share(pieceBytes))
          .anyMatch(size -> size != pieceBytes || size < 1 || size > LARGEST_PIECE)) {
        throw comm.core
            .session()
            .refusal("all ranks must give one size of piece, from 1 byte to 1 GiB");
      }
      return new Pipeline(comm.duplicate(), pieceBytes);
    }
  }

  /** As {@link Comm#send}. */
  public void send(Buffer data, int to, int tag) {
    ChunkStager out = stagerFor(data, true).beginRead(data);
    for (long left = chunkCount(data, out); left > 0; left--) {
      comm.send(out.next(), to, tag);
    }
    out.finish();
  }

  /** As {@link Comm#receive}. */
  public Status receive(Buffer data, int from, int tag) {
    IncomingMessage message = new IncomingMessage(data, from, tag);
    while (!message.isComplete) {
      message.add(comm.receive(message.stager.receiveBuffer(), message.source, message.tag));
    }
    return message.status();
  }

  /** As {@link Comm#sendReceive}, with buffers that do not overlap. */
  public Status sendReceive(Buffer send, int to, Buffer receive, int from, int tag) {
    ChunkStager out = stagerFor(send, true);
    IncomingMessage message = new IncomingMessage(receive, from, tag);
    try (Call call = comm.core.call()) {
      // Nothing may be refused once the first request has started.
      comm.core.peer(to);
      call.tag(tag);
      if (!Span.of(send).isOnHeap() && Span.of(send).overlaps(Span.of(receive))) {
        throw call.refusal("the buffers overlap");
      }
    }
    long left = chunkCount(send, out.beginRead(send)) - 1;
    // Neither direction waits for the other, since the peers may send and receive in any order.
    Request receiving = comm.startReceive(message.stager.receiveBuffer(), from, tag);
    Request sending = comm.startSend(out.next(), to, tag);
    for (OptionalInt ended = Request.awaitAny(receiving, sending);
        ended.isPresent();
        ended = Request.awaitAny(receiving, sending)) {
      if (ended.getAsInt() == 0) {
        message.add(receiving.await());
        receiving =
            message.isComplete
                ? receiving
                : comm.startReceive(message.stager.receiveBuffer(), message.source, tag);
      } else if (left-- > 0) {
        sending = comm.startSend(out.next(), to, tag);
      }
    }
    out.finish();
    return message.status();
  }

  /** As {@link Comm#broadcast}. All ranks throw if their sizes differ. */
  public void broadcast(Buffer data, int root) {
    boolean sends = comm.core.member(root) == comm.rank();
    checkSameSize(data);
    ChunkStager stager =
        sends ? stagerFor(data, true).beginRead(data) : stagerFor(data, false).beginWrite(data);
    for (long done = 0; done < data.size(); done += stager.chunkSize()) {
      long count = Math.min(stager.chunkSize(), data.size() - done);
      comm.broadcast(sends ? stager.next() : stager.receiveBuffer().slice(0, count), root);
      if (!sends) {
        stager.store(count);
      }
    }
    stager.finish();
  }

  /** As {@link Comm#allReduce(Buffer, Op)}. All ranks throw if their sizes differ. */
  public void allReduce(Buffer data, Op op) {
    checkSameSize(data);
    if (op.takesWholeBuffers()) {
      comm.allReduce(data, op);
      return;
    }
    ChunkStager in = stagerFor(data, false).beginWrite(data);
    ChunkStager out = stagerFor(data, true).beginRead(data);
    for (long done = 0; done < data.size(); done += out.chunkSize()) {
      Buffer piece = out.next();
      comm.allReduce(piece, in.receiveBuffer(), op);
      in.store(piece.size());
    }
    out.finish();
    in.finish();
  }

  /** Frees its staging buffers and its communicator. Collective. */
  @Override
  public void close() {
    stagers.values().forEach(ChunkStager::close);
    stagers.clear();
    try (Pause pause = new Pause()) {
      comm.close();
    }
  }

  @Override
  public String toString() {
    return "Pipeline[" + comm + ", pieces of " + Units.bytes((double) pieceBytes) + "]";
  }

  /** A message ends with a piece that is not full, and may be empty. */
  private static long chunkCount(Buffer data, ChunkStager stager) {
    return data.size() / stager.chunkSize() + 1;
  }

  /** Otherwise a rank would wait for a piece for ever, or store stale data from an earlier one. */
  private void checkSameSize(Buffer data) {
    try (Call call = comm.core.call()) {
      long bytes = call.spanOf(data).dataBytes();
      if (Arrays.stream(comm.core.share(bytes)).anyMatch(other -> other != bytes)) {
        throw call.refusal("the ranks' buffers differ in size");
      }
    }
  }

  private ChunkStager stagerFor(Buffer data, boolean outgoing) {
    try (Call call = comm.core.call()) {
      Span span = call.spanOf(data);
      if (span.isSelection() || (span.isReadOnly() && !outgoing)) {
        throw call.refusal("a pipeline takes no selection, and fills no read-only buffer");
      }
      int device = Cuda.deviceOf(data).map(Device::ordinal).orElse(-1);
      return stagers.computeIfAbsent(
          new Kind(span.layout(), device, outgoing), first -> new ChunkStager(span, pieceBytes));
    }
  }

  /** A message that is coming in. Its first piece settles the source and the tag. */
  private final class IncomingMessage {
    final ChunkStager stager;
    int source;
    int tag;
    boolean isComplete;

    private final Buffer data;
    private long count;

    IncomingMessage(Buffer data, int source, int tag) {
      this.data = data;
      this.source = source;
      this.tag = tag;
      stager = stagerFor(data, false).beginWrite(data);
    }

    void add(Status piece) {
      source = piece.source();
      tag = piece.tag();
      count += piece.count();
      isComplete = piece.count() < stager.chunkSize();
      stager.store(piece.count());
    }

    /** One that is too long has been taken whole by now, so its sender does not hang. */
    Status status() {
      stager.finish();
      if (count > data.size()) {
        throw comm.core
            .session()
            .refusal(
                "the receive buffer " + Span.of(data) + " is too small for " + count + " elements");
      }
      return new Status(source, tag, count);
    }
  }
}
