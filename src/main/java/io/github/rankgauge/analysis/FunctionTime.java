package io.github.rankgauge.analysis;

import java.util.OptionalDouble;

/**
 * An MPI function's time beside a model of the machine, in nanoseconds summed over ranks.
 *
 * @param function its name
 * @param time what it took
 * @param need what the machine needs for its sizes; empty if the model does not know the function
 */
public record FunctionTime(String function, double time, OptionalDouble need) {
  /** The part of the time that the machine needs. */
  public double transfer() {
    return Math.min(time, need.orElse(0));
  }

  /** The rest, or 0 if the need is not known. */
  public double waiting() {
    return need.isPresent() ? time - transfer() : 0;
  }
}
