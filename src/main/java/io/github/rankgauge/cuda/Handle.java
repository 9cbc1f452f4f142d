package io.github.rankgauge.cuda;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;

/**
 * Something of the driver's, which crashes on one that is destroyed. So that happens only when it
 * is closed or its owner unreachable, and the last call that uses it has returned.
 */
final class Handle<T> {
  static final Cleaner CLEANER = Cleaner.create();

  private final T value;
  private final String kind;
  private final Runnable destroy;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** The calls under way, and one more while it is open. */
  private final AtomicInteger uses = new AtomicInteger(1);

  /** {@code destroy} must not refer to the owner. */
  Handle(Object owner, String kind, T value, Runnable destroy) {
    this.value = value;
    this.kind = kind;
    this.destroy = destroy;
    CLEANER.register(owner, this::close);
  }

  /** Returns the result of a driver call with it. Throws if it is closed. */
  int use(ToIntFunction<T> call) {
    if (closed.get() || uses.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
      throw new IllegalStateException("The " + kind + " is closed");
    }
    try {
      return call.applyAsInt(value);
    } finally {
      release();
    }
  }

  void close() {
    if (!closed.getAndSet(true)) {
      release();
    }
  }

  private void release() {
    if (uses.decrementAndGet() == 0) {
      destroy.run();
    }
  }
}
