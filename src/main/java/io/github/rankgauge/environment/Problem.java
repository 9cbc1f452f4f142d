package io.github.rankgauge.environment;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Ranges;

/**
 * Something in a job's set-up that is likely to cost time.
 *
 * @param symptom a sentence about the ranks
 * @param remedy a sentence
 */
public record Problem(String id, Ranges ranks, String symptom, String remedy) {
  /** Ranks that are bound to the same core. */
  public static final String SHARED_CPU = "shared-cpu";

  /** More threads than CPUs. */
  public static final String OVERSUBSCRIBED = "oversubscribed";

  /** A team that is bound to one core. */
  public static final String TEAM_ONE_CORE = "team-one-core";

  /** No shared memory between a node's ranks. */
  public static final String TCP_WITHIN_NODE = "tcp-within-node";

  private static final int RANKS_WIDTH = 30;

  /** The symptom and the remedy. */
  public String message() {
    return Printable.of(symptom + " " + remedy);
  }

  /** Such as {@code ranks 0-2,5}. */
  static String naming(Ranges ranks) {
    return (ranks.size() == 1 ? "rank " : "ranks ") + ranks.shortened(RANKS_WIDTH);
  }
}
