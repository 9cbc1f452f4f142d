package io.github.rankgauge.natives;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the {@code java.lang.foreign.Arena} behind a direct buffer open while native code has its
 * address. The core library must be loaded.
 */
public final class Arenas {
  private Arenas() {}

  /** What stands for a buffer's arena; null if it is known to have none. */
  public static native @Nullable Object of(Buffer direct);

  /** Whether {@link #hold} works on this JDK. */
  public static native boolean canHold();

  /** Makes closing throw until {@link #release}. Throws if it is closed, or another thread's. */
  public static native void hold(Object arena);

  /** Ends one {@link #hold}, on any thread. */
  public static native void release(Object arena);
}
