package io.github.rankgauge.mpi;

import io.github.rankgauge.cuda.Cuda;
import io.github.rankgauge.cuda.DeviceStream;
import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.internal.Buffers;
import io.github.rankgauge.memory.internal.DeviceBlock;
import io.github.rankgauge.memory.internal.Span;
import org.jspecify.annotations.Nullable;

/**
 * Copies a buffer to or from the host in chunks, with double buffering: one staging buffer is
 * copied to or from the device while MPI uses the other.
 */
final class ChunkStager implements AutoCloseable {
  private final Span memory;
  private final Buffer[] staging;
  private final @Nullable DeviceStream stream;
  private final long chunkSize;

  private Buffer data;
  private long chunks;

  /** For buffers with the element type and memory of {@code like}. */
  ChunkStager(Span like, long chunkBytes) {
    chunkSize = Math.max(1, chunkBytes / like.layout().bytes());
    DeviceBlock device = like.device();
    memory =
        device == null
            ? Span.allocate(like.layout(), 2 * chunkSize)
            : device.allocateStaging(like.layout(), 2 * chunkSize);
    staging =
        new Buffer[] {
          Buffers.over(memory.slice(0, chunkSize)), Buffers.over(memory.slice(chunkSize, chunkSize))
        };
    stream =
        device != null && memory.isGpuAccessible()
            ? Cuda.device(device.ordinal()).newStream()
            : null;
    data = staging[0];
  }

  /** The elements in a full chunk. */
  long chunkSize() {
    return chunkSize;
  }

  /** Starts reading a buffer in chunks. */
  ChunkStager beginRead(Buffer source) {
    beginWrite(source);
    copy(chunkAt(0), staging[0]);
    return this;
  }

  /** The next chunk. MPI must be done with the one before. */
  Buffer next() {
    long index = chunks++;
    awaitCopies();
    copy(chunkAt(chunks), staging[(int) (chunks % 2)]);
    return staging[(int) (index % 2)].slice(0, chunkAt(index).size());
  }

  /** Begins to fill a buffer. */
  ChunkStager beginWrite(Buffer target) {
    if (stream != null) {
      stream.device().defaultStream().synchronize();
    }
    data = target;
    chunks = 0;
    return this;
  }

  /** The staging buffer for the next chunk. */
  Buffer receiveBuffer() {
    return staging[(int) (chunks % 2)];
  }

  /** Starts copying elements of {@link #receiveBuffer} into the buffer, as far as they fit. */
  void store(long count) {
    awaitCopies();
    Buffer part = chunkAt(chunks);
    copy(receiveBuffer().slice(0, Math.min(count, part.size())), part);
    chunks++;
  }

  /** Waits for the copies, and releases the buffer. */
  void finish() {
    data = staging[0];
    awaitCopies();
  }

  @Override
  public void close() {
    memory.close();
    if (stream != null) {
      stream.close();
    }
  }

  private void awaitCopies() {
    if (stream != null) {
      stream.synchronize();
    }
  }

  private Buffer chunkAt(long index) {
    long from = Math.min(data.size(), index * chunkSize);
    return data.slice(from, Math.min(chunkSize, data.size() - from));
  }

  private void copy(Buffer source, Buffer target) {
    if (stream != null) {
      stream.copy(source, target);
    } else {
      source.copyTo(target);
    }
  }
}
