package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.PendingOperation;
import io.github.rankgauge.mpi.internal.Requests;

/** A send or a receive that is set up once, and then started and awaited any number of times. */
public final class PersistentRequest extends Request implements AutoCloseable {
  PersistentRequest(PendingOperation pending) {
    super(pending);
  }

  /** Starts it. An earlier start must have been awaited. */
  public PersistentRequest start() {
    Requests.start(pending);
    return this;
  }

  /** Starts them in one call, which is the fastest way to begin many small messages. */
  public static void startAll(PersistentRequest... requests) {
    Requests.start(pendingOf(requests));
  }

  /** Frees it, unless it is pending, which throws. Closing twice does nothing. */
  @Override
  public void close() {
    pending.free();
  }
}
