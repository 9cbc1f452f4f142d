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
  private final Map<Kind, ChunkStager> belts = new HashMap<>();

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
        throw new IllegalArgumentException(
            comm.core
                .session()
                .explain("all ranks must give one size of piece, from 1 byte to 1 GiB"));
      }
      return new Pipeline(comm.duplicate(), pieceBytes);
    }
  }

  /** As {@link Comm#send}. */
  public void send(Buffer data, int to, int tag) {
    ChunkStager out = beltFor(data, true).unload(data);
    for (long left = countOfPieces(data, out); left > 0; left--) {
      comm.send(out.next(), to, tag);
    }
    out.finish();
  }

  /** As {@link Comm#receive}. */
  public Status receive(Buffer data, int from, int tag) {
    Arrival arrival = new Arrival(data, from, tag);
    while (!arrival.isWhole) {
      arrival.add(comm.receive(arrival.belt.room(), arrival.source, arrival.tag));
    }
    return arrival.status();
  }

  /** As {@link Comm#sendReceive}, with buffers that do not overlap. */
  public Status sendReceive(Buffer send, int to, Buffer receive, int from, int tag) {
    ChunkStager out = beltFor(send, true);
    Arrival arrival = new Arrival(receive, from, tag);
    try (Call call = comm.core.call()) {
      // Nothing may be refused once the first request has started.
      comm.core.peer(to);
      call.tag(tag);
      if (!Span.of(send).isOnHeap() && Span.of(send).overlaps(Span.of(receive))) {
        throw call.refusal("the buffers overlap");
      }
    }
    long left = countOfPieces(send, out.unload(send)) - 1;
    // Neither direction waits for the other, since the peers may send and receive in any order.
    Request coming = comm.startReceive(arrival.belt.room(), from, tag);
    Request going = comm.startSend(out.next(), to, tag);
    for (OptionalInt ended = Request.awaitAny(coming, going);
        ended.isPresent();
        ended = Request.awaitAny(coming, going)) {
      if (ended.getAsInt() == 0) {
        arrival.add(coming.await());
        coming =
            arrival.isWhole ? coming : comm.startReceive(arrival.belt.room(), arrival.source, tag);
      } else if (left-- > 0) {
        going = comm.startSend(out.next(), to, tag);
      }
    }
    out.finish();
    return arrival.status();
  }

  /** As {@link Comm#broadcast}. All ranks throw if their sizes differ. */
  public void broadcast(Buffer data, int root) {
    boolean sends = comm.core.member(root) == comm.rank();
    checkSameSize(data);
    ChunkStager belt = sends ? beltFor(data, true).unload(data) : beltFor(data, false).load(data);
    for (long done = 0; done < data.size(); done += belt.piece()) {
      long count = Math.min(belt.piece(), data.size() - done);
      comm.broadcast(sends ? belt.next() : belt.room().slice(0, count), root);
      if (!sends) {
        belt.store(count);
      }
    }
    belt.finish();
  }

  /** As {@link Comm#allReduce(Buffer, Op)}. All ranks throw if their sizes differ. */
  public void allReduce(Buffer data, Op op) {
    checkSameSize(data);
    if (op.takesWholeBuffers()) {
      comm.allReduce(data, op);
      return;
    }
    ChunkStager in = beltFor(data, false).load(data);
    ChunkStager out = beltFor(data, true).unload(data);
    for (long done = 0; done < data.size(); done += out.piece()) {
      Buffer piece = out.next();
      comm.allReduce(piece, in.room(), op);
      in.store(piece.size());
    }
    out.finish();
    in.finish();
  }

  /** Frees its rooms and its communicator. Collective. */
  @Override
  public void close() {
    belts.values().forEach(ChunkStager::close);
    belts.clear();
    try (Pause pause = new Pause()) {
      comm.close();
    }
  }

  @Override
  public String toString() {
    return "Pipeline[" + comm + ", pieces of " + Units.bytes((double) pieceBytes) + "]";
  }

  /** A message ends with a piece that is not full, and may be empty. */
  private static long countOfPieces(Buffer data, ChunkStager belt) {
    return data.size() / belt.piece() + 1;
  }

  /** Otherwise a rank would wait for a piece for ever, or store the remains of an earlier one. */
  private void checkSameSize(Buffer data) {
    try (Call call = comm.core.call()) {
      long bytes = call.spanOf(data).dataBytes();
      if (Arrays.stream(comm.core.share(bytes)).anyMatch(other -> other != bytes)) {
        throw call.refusal("the ranks' buffers differ in size");
      }
    }
  }

  private ChunkStager beltFor(Buffer data, boolean outgoing) {
    try (Call call = comm.core.call()) {
      Span span = call.spanOf(data);
      if (span.isSelection() || (span.isReadOnly() && !outgoing)) {
        throw call.refusal("a pipeline takes no selection, and fills no read-only buffer");
      }
      int device = Cuda.deviceOf(data).map(Device::ordinal).orElse(-1);
      return belts.computeIfAbsent(
          new Kind(span.layout(), device, outgoing), first -> new ChunkStager(span, pieceBytes));
    }
  }

  /** A message that is coming in. Its first piece settles the source and the tag. */
  private final class Arrival {
    final ChunkStager belt;
    int source;
    int tag;
    boolean isWhole;

    private final Buffer data;
    private long count;

    Arrival(Buffer data, int source, int tag) {
      this.data = data;
      this.source = source;
      this.tag = tag;
      belt = beltFor(data, false).load(data);
    }

    void add(Status piece) {
      source = piece.source();
      tag = piece.tag();
      count += piece.count();
      isWhole = piece.count() < belt.piece();
      belt.store(piece.count());
    }

    /** One that is too long has been taken whole by now, so its sender does not hang. */
    Status status() {
      belt.finish();
      if (count > data.size()) {
        throw new IllegalArgumentException(
            comm.core
                .session()
                .explain(
                    "the receive buffer "
                        + Span.of(data)
                        + " is too small for "
                        + count
                        + " elements"));
      }
      return new Status(source, tag, count);
    }
  }
}
