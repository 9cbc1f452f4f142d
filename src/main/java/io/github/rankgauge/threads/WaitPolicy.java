package io.github.rankgauge.threads;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * How a member waits. It spins for microseconds, which is all that a balanced team needs. Then it
 * offers its core between looks, since the awaited thread may need that very core. Then it parks.
 */
final class WaitPolicy {
  private static final int SPINS = 256;
  private static final long YIELDING_NANOS = 200_000;

  private final int spins;

  WaitPolicy(int threads) {
    spins = threads <= Runtime.getRuntime().availableProcessors() ? SPINS : 0;
  }

  /** How often to look before {@link #yieldUntil}. Callers spin themselves, so that it inlines. */
  int spins() {
    return spins;
  }

  /** Returns whether the condition came true before it was time to park. */
  @SuppressWarnings("ThreadPriorityCheck")
  static boolean yieldUntil(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > YIELDING_NANOS) {
        return false;
      }
      Thread.yield();
    }
    return true;
  }

  /** Looks at least once in so many nanoseconds. An interrupt is kept for later. */
  static void parkUntil(BooleanSupplier condition, long nanos) {
    boolean interrupted = false;
    while (!condition.getAsBoolean()) {
      LockSupport.parkNanos(condition, nanos);
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
