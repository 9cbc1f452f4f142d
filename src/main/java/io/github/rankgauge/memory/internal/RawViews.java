package io.github.rankgauge.memory.internal;

import io.github.rankgauge.natives.Arenas;
import io.github.rankgauge.natives.DirectBuffers;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A direct NIO buffer's memory as other elements, whatever its own type and order. */
public final class RawViews {
  private RawViews() {}

  /**
   * Of some bytes that the caller has checked, in a buffer whose position is 0. Null where the
   * address is an arena's that cannot be held, or there are 2 GiB or more.
   */
  public static @Nullable Span of(Buffer direct, long from, long bytes, Primitive layout) {
    Object arena = Arenas.of(direct);
    if (bytes > Integer.MAX_VALUE || (arena != null && !Arenas.canHold())) {
      return null;
    }
    long address = DirectBuffers.addressOf(direct) + from;
    Buffer view = Chunks.view(layout, DirectBuffers.at(address, (int) bytes));
    // In the place of an array, the buffer keeps its memory allocated.
    return new Span(new Storage(layout, direct, view, address, arena), bytes / layout.bytes());
  }
}
