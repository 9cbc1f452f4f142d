package io.github.rankgauge.threads;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** A team's barrier. It throws, rather than wait for a member that has ended. */
final class Barrier {
  private static final long POLL_NANOS = 20_000_000;

  private final int size;
  private final WaitPolicy waitPolicy;
  private final WorkerPool pool;
  private final BooleanSupplier anyEnded;
  private final AtomicInteger arrived = new AtomicInteger();
  private final AtomicInteger parked = new AtomicInteger();
  private volatile int round;

  /** It follows from another member's ending, so that member's own exception comes first. */
  static final class BrokenException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    BrokenException() {
      super("A member has ended while others wait at the barrier. All must call it equally often.");
    }
  }

  Barrier(int size, WaitPolicy waitPolicy, WorkerPool pool, BooleanSupplier anyEnded) {
    this.size = size;
    this.waitPolicy = waitPolicy;
    this.pool = pool;
    this.anyEnded = anyEnded;
  }

  void await() {
    int own = round;
    if (arrived.incrementAndGet() == size) {
      arrived.setPlain(0);
      round = own + 1;
      if (parked.get() > 0) {
        pool.wakeAll();
      }
      return;
    }
    for (int spins = waitPolicy.spins(); round == own; spins--) {
      if (spins == 0) {
        awaitOthers(own);
      }
      Thread.onSpinWait();
    }
  }

  private void awaitOthers(int own) {
    if (WaitPolicy.yieldUntil(() -> round != own)) {
      return;
    }
    parked.incrementAndGet();
    WaitPolicy.parkUntil(() -> round != own || anyEnded.getAsBoolean(), POLL_NANOS);
    parked.decrementAndGet();
    // The member that has ended may have passed this barrier first.
    if (round == own) {
      arrived.decrementAndGet();
      throw new BrokenException();
    }
  }
}
