package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.memory.internal.Span;
import io.github.rankgauge.memory.internal.StagingPool;
import org.jspecify.annotations.Nullable;

/**
 * Two staging buffers that a thread keeps for its blocking calls on small arrays. Borrowing one
 * from the pool takes longer than the copy.
 */
final class ThreadStaging {
  private static final int BYTES = 32 << 10;

  private final StagingPool.@Nullable Block[] blocks = new StagingPool.Block[2];
  private int used;

  /** Until {@link #release}; null if the span needs the pool. */
  @Nullable Span take(Span span) {
    if (used == blocks.length
        || span.isSelection()
        || span.device() != null
        || span.size() * span.layout().bytes() > BYTES) {
      return null;
    }
    StagingPool.Block block = blocks[used];
    if (block == null) {
      block = StagingPool.take(BYTES, null);
      blocks[used] = block;
    }
    used++;
    return block.as(span.layout());
  }

  void release() {
    used = 0;
  }
}
