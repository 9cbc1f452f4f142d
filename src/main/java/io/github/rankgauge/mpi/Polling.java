package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.Session;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Waits by testing, which unlike a wait in MPI can be given up. */
final class Polling {
  /** A large message moves only while both ranks are in MPI, so sleeping begins late. */
  private static final long BUSY_NANOS = 50_000_000;

  private static final long SLEEP_NANOS = 50_000;
  private static final long SLEEP_AT_PROMPT_NANOS = 5_000_000;

  private Polling() {}

  /** Empty after so long, or once the thread is interrupted, which it then stays. */
  static <T> Optional<T> within(long nanos, Session session, Supplier<Optional<T>> test) {
    for (long start = System.nanoTime(); ; ) {
      Optional<T> result = test.get();
      long waited = System.nanoTime() - start;
      if (result.isPresent() || waited >= nanos || Thread.currentThread().isInterrupted()) {
        return result;
      } else if (waited > BUSY_NANOS) {
        LockSupport.parkNanos(session.isInteractive() ? SLEEP_AT_PROMPT_NANOS : SLEEP_NANOS);
      }
    }
  }

  /** JShell stops or interrupts a thread on Ctrl-C, and neither reaches one that is in MPI. */
  static <T> T atPrompt(Session session, Supplier<Optional<T>> test) {
    return within(Long.MAX_VALUE, session, test)
        .orElseThrow(
            () ->
                new MpiException(session.explain("the wait was interrupted"), ErrorClass.PENDING));
  }
}
