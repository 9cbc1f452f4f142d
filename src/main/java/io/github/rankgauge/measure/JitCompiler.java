package io.github.rankgauge.measure;

import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.NativeLibraries;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the JVM's compiler out of a benchmark. On a rank's one core it would take half the time.
 */
public final class JitCompiler {
  private static final long NAP_NANOS = 4_000_000;
  private static final int MOST_NAPS = 100;

  private JitCompiler() {}

  /** Returns when the other threads of this process rest, or after 0.4 seconds. */
  public static void await() {
    NativeLibraries.loadCore();
    for (int nap = 0; nap < MOST_NAPS; nap++) {
      long before = Boot.processCpuTime();
      LockSupport.parkNanos(NAP_NANOS);
      if (Boot.processCpuTime() - before < NAP_NANOS / 10) {
        return;
      }
    }
  }
}
