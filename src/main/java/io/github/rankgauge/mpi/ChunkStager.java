package io.github.rankgauge.mpi;

import io.github.rankgauge.cuda.Cuda;
import io.github.rankgauge.cuda.DeviceStream;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Buffers;
import io.github.rankgauge.memory.internal.DeviceBlock;
import io.github.rankgauge.memory.internal.Span;
import org.jspecify.annotations.Nullable;

/**
 * Carries a buffer to or from the host in pieces, through two rooms. For a device's buffer, one
 * room is being copied while MPI uses the other.
 */
final class ChunkStager implements AutoCloseable {
  private final Span both;
  private final Buffer[] rooms;
  private final @Nullable DeviceStream stream;
  private final long piece;

  private Buffer data;
  private long pieces;

  /** For buffers of this one's type and place. */
  ChunkStager(Span like, long pieceBytes) {
    piece = Math.max(1, pieceBytes / like.layout().bytes());
    DeviceBlock device = like.device();
    both =
        device == null
            ? Span.allocate(like.layout(), 2 * piece)
            : device.allocateRoom(like.layout(), 2 * piece);
    rooms =
        new Buffer[] {Buffers.over(both.slice(0, piece)), Buffers.over(both.slice(piece, piece))};
    stream =
        device != null && both.isWithinGpuReach()
            ? Cuda.device(device.ordinal()).newStream()
            : null;
    data = rooms[0];
  }

  /** The elements in a full piece. */
  long piece() {
    return piece;
  }

  /** Begins to take a buffer apart. */
  ChunkStager unload(Buffer source) {
    load(source);
    copy(partOf(0), rooms[0]);
    return this;
  }

  /** The next piece. MPI must be done with the one before. */
  Buffer next() {
    long index = pieces++;
    settle();
    copy(partOf(pieces), rooms[(int) (pieces % 2)]);
    return rooms[(int) (index % 2)].slice(0, partOf(index).size());
  }

  /** Begins to fill a buffer. */
  ChunkStager load(Buffer target) {
    if (stream != null) {
      stream.device().defaultStream().synchronize();
    }
    data = target;
    pieces = 0;
    return this;
  }

  /** Where the next piece can be put. */
  Buffer room() {
    return rooms[(int) (pieces % 2)];
  }

  /** Sends so many elements of {@link #room} on their way, or as many as fit the buffer. */
  void store(long count) {
    settle();
    Buffer part = partOf(pieces);
    copy(room().slice(0, Math.min(count, part.size())), part);
    pieces++;
  }

  /** Waits for the copies, and lets go of the buffer. */
  void finish() {
    data = rooms[0];
    settle();
  }

  @Override
  public void close() {
    both.close();
    if (stream != null) {
      stream.close();
    }
  }

  private void settle() {
    if (stream != null) {
      stream.synchronize();
    }
  }

  private Buffer partOf(long index) {
    long from = Math.min(data.size(), index * piece);
    return data.slice(from, Math.min(piece, data.size() - from));
  }

  private void copy(Buffer source, Buffer target) {
    if (stream != null) {
      stream.copy(source, target);
    } else {
      source.copyTo(target);
    }
  }
}
