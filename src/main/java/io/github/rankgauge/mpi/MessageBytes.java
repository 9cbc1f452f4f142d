package io.github.rankgauge.mpi;

import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.StagingPool;
import org.jspecify.annotations.Nullable;

/**
 * Memory for an object during a blocking send or receive. A short one uses the thread's own, which
 * spares it the pool's lock. A codec may call MPI, so it only ever gets a copy.
 */
record MessageBytes(Span span, StagingPool.@Nullable Block block) implements AutoCloseable {
  private static final int SHORT = 2048;
  private static final ThreadLocal<MessageBytes> OWN =
      ThreadLocal.withInitial(() -> new MessageBytes(Span.allocate(Primitive.BYTE, SHORT), null));

  static MessageBytes take(long bytes) {
    if (bytes <= SHORT) {
      return OWN.get();
    }
    StagingPool.Block block = StagingPool.take(bytes, null);
    return new MessageBytes(block.as(Primitive.BYTE), block);
  }

  @Override
  public void close() {
    if (block != null) {
      block.close();
    }
  }
}
