package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.Completions;
import io.github.rankgauge.mpi.internal.PendingOperation;

/** An operation that is set up once, and then started and awaited any number of times. */
public sealed class PersistentRequest extends Request implements AutoCloseable
    permits PartitionedRequest {
  PersistentRequest(PendingOperation pending) {
    super(pending);
  }

  /** Starts it. An earlier start must have been awaited. */
  public PersistentRequest start() {
    Completions.start(pending);
    noteStart();
    return this;
  }

  /** Starts them in one call, which is the fastest way to begin many small messages. */
  public static void startAll(PersistentRequest... requests) {
    Completions.start(requests);
    for (PersistentRequest request : requests) {
      request.noteStart();
    }
  }

  /** Frees it, unless it is pending, which throws. Closing twice does nothing. */
  @Override
  public void close() {
    pending.free();
  }

  void noteStart() {}
}
