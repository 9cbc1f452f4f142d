package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.Pending;

/** A send or a receive that is set up once, and then started and awaited any number of times. */
public final class PersistentRequest extends Request implements AutoCloseable {
  PersistentRequest(Pending pending) {
    super(pending);
  }

  /** Starts it. An earlier start must have been awaited. */
  public PersistentRequest start() {
    pending.start();
    return this;
  }

  /** Starts them, in their order. */
  public static void startAll(PersistentRequest... requests) {
    for (PersistentRequest request : requests) {
      request.start();
    }
  }

  /** Frees it, unless it is pending, which throws. Closing twice does nothing. */
  @Override
  public void close() {
    pending.free();
  }
}
