package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.memory.internal.DeviceBlock;
import io.github.rankgauge.memory.internal.Layout;
import io.github.rankgauge.memory.internal.Span;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * One thread's spare off-heap memory, through which heap arrays and device buffers are copied.
 * Pinning an array for as long as a call may block would stop the collector.
 */
final class Rooms {
  private static final long MOST_KEPT = 128L << 20;
  private static final long LARGEST_ROUNDED = MOST_KEPT / 4;

  private final Map<Shelf, Deque<Span>> spare = new HashMap<>();
  private long keptBytes;

  private record Shelf(Layout layout, long size, boolean pinned) {}

  /** Room for at least what a span covers. */
  Span take(Span span) {
    long size = span.covered();
    if (size * span.layout().bytes() <= LARGEST_ROUNDED) {
      size = Long.highestOneBit(2 * Math.max(size, 1) - 1);
    }
    // Pinning pages takes longer than copying them, so it pays only for a room that is kept.
    DeviceBlock device = size * span.layout().bytes() <= MOST_KEPT ? span.device() : null;
    Deque<Span> shelf = spare.get(new Shelf(span.layout(), size, device != null));
    if (shelf == null || shelf.isEmpty()) {
      return device == null
          ? Span.allocate(span.layout(), size)
          : device.allocateRoom(span.layout(), size);
    }
    keptBytes -= size * span.layout().bytes();
    return shelf.pop();
  }

  void giveBack(Span room) {
    long bytes = room.size() * room.layout().bytes();
    if (keptBytes + bytes > MOST_KEPT) {
      room.close();
      return;
    }
    keptBytes += bytes;
    spare
        .computeIfAbsent(
            new Shelf(room.layout(), room.size(), room.isWithinGpuReach()),
            first -> new ArrayDeque<>())
        .push(room);
  }
}
