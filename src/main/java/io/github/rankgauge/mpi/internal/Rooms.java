package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.memory.internal.DeviceBlock;
import io.github.rankgauge.memory.internal.Layout;
import io.github.rankgauge.memory.internal.Span;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One thread's spare off-heap memory, through which heap arrays and device buffers are copied.
 * Pinning an array for as long as a call may block would stop the collector.
 */
final class Rooms {
  private static final long MOST_KEPT = 128L << 20;
  private static final long LARGEST_ROUNDED = MOST_KEPT / 4;

  /** Pinned rooms are never given up, since unpinning waits for every stream of every device. */
  private static final AtomicLong LEFT_TO_PIN = new AtomicLong(256L << 20);

  private final Map<Shelf, Deque<Span>> spare = new HashMap<>();
  private long keptBytes;

  private record Shelf(Layout layout, long size, boolean pinned) {}

  /** Room for at least what a span covers. */
  Span take(Span span) {
    long size = span.covered();
    if (size * span.layout().bytes() <= LARGEST_ROUNDED) {
      size = Long.highestOneBit(2 * Math.max(size, 1) - 1);
    }
    long bytes = size * span.layout().bytes();
    DeviceBlock device = span.device();
    Deque<Span> pinned = device == null ? null : spare.get(new Shelf(span.layout(), size, true));
    if (pinned != null && !pinned.isEmpty()) {
      return pinned.pop();
    } else if (device != null && mayPin(bytes)) {
      return device.allocateRoom(span.layout(), size);
    }
    Deque<Span> shelf = spare.get(new Shelf(span.layout(), size, false));
    if (shelf == null || shelf.isEmpty()) {
      return Span.allocate(span.layout(), size);
    }
    keptBytes -= bytes;
    return shelf.pop();
  }

  void giveBack(Span room) {
    long bytes = room.isWithinGpuReach() ? 0 : room.size() * room.layout().bytes();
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

  private static boolean mayPin(long bytes) {
    return LEFT_TO_PIN.getAndUpdate(left -> bytes <= left ? left - bytes : left) >= bytes;
  }
}
