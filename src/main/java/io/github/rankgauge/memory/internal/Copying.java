package io.github.rankgauge.memory.internal;

/** Copies elements between two spans, wherever they lie. */
final class Copying {
  private static final int BOUNCE_BYTES = 4 << 20;

  private Copying() {}

  static void copy(Span source, Span target, long from, long count) {
    if (source.inOneChunk() && target.inOneChunk() && !source.isSelection() && count > 0) {
      source.checkOpen();
      target.checkOpen();
      int at = Math.toIntExact(from);
      Chunks.copy(source.layout(), source.view(), at, target.view(), at, Math.toIntExact(count));
    } else {
      copyInPieces(source, target, from, count);
    }
  }

  private static void copyInPieces(Span source, Span target, long from, long count) {
    DeviceBlock device = source.device() == null ? target.device() : source.device();
    if (device != null && (source.isOnHeap() || target.isOnHeap())) {
      bounce(source, target, from, count);
    } else if (device != null) {
      device.copy(source, target, from, count);
    } else if (source.isSelection()) {
      int unit = source.layout().bytes();
      source
          .type()
          .forEachRun(
              from * source.type().extent(),
              count,
              (start, bytes) -> copyElements(source, target, start / unit, bytes / unit));
    } else {
      copyElements(source, target, from, count);
    }
  }

  /** The driver cannot access the Java heap. A selection is always staged off it. */
  private static void bounce(Span source, Span target, long from, long count) {
    long piece = Math.min(count, Math.max(1, BOUNCE_BYTES / source.layout().bytes()));
    try (StagingPool.Block block = StagingPool.take(piece * source.layout().bytes(), null)) {
      Span between = block.as(source.layout());
      for (long done = 0; done < count; done += piece) {
        long length = Math.min(piece, count - done);
        source.slice(from + done, length).copyTo(between, 0, length);
        between.copyTo(target.slice(from + done, length), 0, length);
      }
    }
  }

  private static void copyElements(Span source, Span target, long from, long count) {
    if (source.storage().isOfHeapBooleans() || target.storage().isOfHeapBooleans()) {
      for (long i = from; i < from + count; i++) {
        target.setBoolean(i, source.getBoolean(i));
      }
      return;
    }
    for (long i = from, end = from + count; i < end; ) {
      int length = (int) Math.min(end - i, Math.min(source.leftInChunk(i), target.leftInChunk(i)));
      Chunks.copy(
          source.layout(),
          source.chunkAt(i),
          source.positionOf(i),
          target.chunkAt(i),
          target.positionOf(i),
          length);
      i += length;
    }
  }
}
