package io.github.rankgauge.collectives;

/**
 * What a call that names no algorithm runs, and why.
 *
 * @param reason for people
 */
public record Decision(Choice choice, Source source, String reason) {
  /** Who has decided; the first that can does. */
  public enum Source {
    /** A setting such as {@code rankgauge.allgatherv.algorithm}. */
    SETTING,
    /** The file that {@code rankgauge.rules} names. */
    RULES,
    /** Rankgauge itself. */
    BUILT_IN
  }

  @Override
  public String toString() {
    return choice + ": " + reason;
  }
}
