package io.github.rankgauge.threads;

import io.github.rankgauge.internal.VarHandles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that a launch changes between the leader and one worker: one cache line, which travels there
 * and back. A line for each direction would take twice as long.
 */
class Mailbox extends Padding {
  private static final VarHandle WORD = VarHandles.of(MethodHandles.lookup(), "word", long.class);

  /** While the worker is busy, the complement of the section's handle. Then its reply. */
  @SuppressWarnings("UnusedVariable")
  private long word;

  private Team.@Nullable Body<?> body;

  @SuppressWarnings("UnusedVariable")
  private static final class Padded extends Mailbox {
    private long q0, q1, q2, q3, q4, q5, q6, q7, q8, q9, qa, qb, qc, qd, qe, qf;
  }

  private Mailbox() {}

  static Mailbox create() {
    return new Padded();
  }

  @SuppressWarnings("ReferenceEquality")
  final void post(Team.Body<?> next, long sectionHandle) {
    if (body != next) {
      body = next;
    }
    WORD.setRelease(this, ~sectionHandle);
  }

  /** The complement of a section's handle, which is negative, or else a reply. */
  final long peek() {
    return (long) WORD.getAcquire(this);
  }

  final boolean isBusy() {
    return peek() < 0;
  }

  final Team.Body<?> body() {
    return Objects.requireNonNull(body);
  }

  final void reply(long notNegative) {
    WORD.setRelease(this, notNegative);
  }
}
