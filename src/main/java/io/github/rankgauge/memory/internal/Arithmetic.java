package io.github.rankgauge.memory.internal;

import io.github.rankgauge.natives.Boot;
import java.lang.ref.Reference;
import java.nio.ReadOnlyBufferException;

/**
 * Whole-buffer arithmetic on doubles or floats, in native code. Each method returns false, with
 * nothing done, for buffers that need the caller's own loop.
 */
public final class Arithmetic {
  private Arithmetic() {}

  /** Throws unless the two have the same size. */
  public static boolean addScaled(Span to, double factor, Span from) {
    from.checkOpen();
    if (from.size() != to.size()) {
      throw new IllegalArgumentException("Cannot add " + from + " to " + to);
    }
    // A loop over parts that overlap reads what it has just written.
    if (!isWritableNatively(to)
        || !isNative(from)
        || (from.address() != to.address() && from.overlaps(to))) {
      return false;
    }
    Boot.addScaledElements(
        to.layout() == Primitive.DOUBLE, to.address(), factor, from.address(), to.size());
    Reference.reachabilityFence(from);
    Reference.reachabilityFence(to);
    return true;
  }

  /** Multiplies each element. */
  public static boolean scale(Span data, double factor) {
    if (!isWritableNatively(data)) {
      return false;
    }
    Boot.scaleElements(data.layout() == Primitive.DOUBLE, data.address(), factor, data.size());
    Reference.reachabilityFence(data);
    return true;
  }

  private static boolean isWritableNatively(Span span) {
    span.checkOpen();
    if (span.isReadOnly()) {
      throw new ReadOnlyBufferException();
    }
    return isNative(span);
  }

  /** Another thread could close an arena, and a view of a ByteBuffer may be unaligned. */
  private static boolean isNative(Span span) {
    return !span.needsStaging() && !span.isInArena() && span.address() % span.layout().bytes() == 0;
  }
}
