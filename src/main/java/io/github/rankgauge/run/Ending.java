package io.github.rankgauge.run;

import java.util.List;
import java.util.Optional;

/**
 * How a job ended that did not end normally.
 *
 * @param reason one sentence
 * @param lastCalls by rank; empty if they are not known
 * @param killedForMemory the rank that the kernel has killed for lack of memory
 */
public record Ending(String reason, List<LastCall> lastCalls, Optional<Integer> killedForMemory) {
  /** The MPI function that a rank was in, or else had last been in. */
  public record LastCall(String function, boolean inside) {
    /** For a rank that left no snapshot. */
    public static final LastCall UNKNOWN = new LastCall("", false);
  }
}
