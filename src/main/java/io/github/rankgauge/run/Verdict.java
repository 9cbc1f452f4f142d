package io.github.rankgauge.run;

import java.util.List;

/**
 * Whether a job hangs, where and why. What does not apply is empty.
 *
 * @param state {@link #RUNNING}, {@link #STUCK} or {@link #DEADLOCKED}
 * @param cause such as {@code tag} or {@code late-rank}; see docs/hangs.md
 * @param suspects the ranks at the root of it
 * @param nanos since when none of the ranks concerned has got further
 * @param stack of the first suspect, the innermost frame first
 * @param groups the smallest first
 */
public record Verdict(
    String state,
    String cause,
    String message,
    String nextStep,
    String suspects,
    String site,
    long nanos,
    List<String> stack,
    List<RankGroup> groups) {
  public static final String RUNNING = "running";
  public static final String STUCK = "stuck";
  public static final String DEADLOCKED = "deadlocked";

  /** Keeps unmodifiable copies. */
  public Verdict {
    stack = List.copyOf(stack);
    groups = List.copyOf(groups);
  }

  /** For a job that does not hang. */
  public static Verdict ofNoHang(String message, List<RankGroup> groups) {
    return new Verdict(RUNNING, "", message, "", "", "", 0, List.of(), groups);
  }

  /** Whether it is stuck or deadlocked. */
  public boolean hangs() {
    return !state.equals(RUNNING);
  }

  /** Whether it is proved that the job cannot end. */
  public boolean provesDeadlock() {
    return state.equals(DEADLOCKED);
  }
}
