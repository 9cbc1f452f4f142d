package io.github.rankgauge.analysis;

import java.util.OptionalDouble;

/**
 * An MPI function's time beside a model of the machine, in nanoseconds summed over ranks.
 *
 * @param function its name
 * @param time what it took
 * @param need what the machine needs for its sizes; empty if the model does not know the function
 * @param sampledTransfer the transfer time that the run's samples show, if it has any
 */
public record FunctionTime(
    String function, double time, OptionalDouble need, OptionalDouble sampledTransfer) {
  /** Whether transfer can be told from waiting. */
  public boolean isSplit() {
    return need.isPresent() || sampledTransfer.isPresent();
  }

  /** The part of the time that waits for no rank: by the samples, or else by the need. */
  public double transfer() {
    return Math.min(time, sampledTransfer.orElse(need.orElse(0)));
  }

  /** The rest, or 0 if the time is not split. */
  public double waiting() {
    return isSplit() ? time - transfer() : 0;
  }
}
