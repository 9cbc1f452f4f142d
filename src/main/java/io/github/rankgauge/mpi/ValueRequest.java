package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.PendingOperation;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A request that has a result.
 *
 * @param <T> the result's type
 */
public final class ValueRequest<T> extends Request {
  private @Nullable Function<Status, T> making;
  private @Nullable T value;
  private @Nullable RuntimeException failure;

  ValueRequest(PendingOperation pending, Function<Status, T> making) {
    super(pending);
    this.making = making;
  }

  /**
   * Waits until the operation is complete, and returns its result, which is the same each time.
   *
   * @throws IllegalStateException if it was cancelled
   */
  @SuppressWarnings("NullAway")
  public synchronized T value() {
    Status status = await();
    if (wasCancelled()) {
      throw pending.session().misuse("the receive was cancelled, and has no value");
    }
    Function<Status, T> once = making;
    making = null;
    try {
      value = once == null ? value : once.apply(status);
    } catch (RuntimeException unreadable) {
      failure = unreadable;
    }
    if (failure != null) {
      throw failure;
    }
    return value;
  }
}
