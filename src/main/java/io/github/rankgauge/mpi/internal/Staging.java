package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.memory.internal.Layout;
import io.github.rankgauge.memory.internal.Span;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Off-heap room for one argument of one thread's blocking calls. Heap arrays are copied through it,
 * because pinning one for as long as a call may block would stop the collector.
 */
final class Staging {
  private static final long LARGEST_KEPT = 32L << 20;

  private final Map<Layout, Span> kept = new HashMap<>();
  private @Nullable Span oversized;

  /** Room for at least as many elements, valid until {@link #release}. */
  Span roomFor(Span span) {
    Layout layout = span.layout();
    if (span.size() * layout.bytes() > LARGEST_KEPT) {
      oversized = Span.allocate(layout, span.size());
      return oversized;
    }
    Span room = kept.get(layout);
    if (room == null || room.size() < span.size()) {
      if (room != null) {
        room.close();
      }
      room = Span.allocate(layout, 2 * Long.highestOneBit(span.size()));
      kept.put(layout, room);
    }
    return room;
  }

  Span copyOf(Span span) {
    Span room = roomFor(span);
    span.copyTo(room, 0, span.size());
    return room;
  }

  void release() {
    if (oversized != null) {
      oversized.close();
      oversized = null;
    }
  }
}
