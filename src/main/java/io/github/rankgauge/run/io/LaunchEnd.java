package io.github.rankgauge.run.io;

/**
 * What {@code rankgauge run} knows of how its command has ended.
 *
 * @param signal one that {@code run} itself has got, or 0
 * @param stoppedOnDeadlock whether {@code run} has ended the job
 */
public record LaunchEnd(int signal, int exitCode, boolean stoppedOnDeadlock) {
  /** For a job that was not the command's last, or that no {@code run} has seen end. */
  public static final LaunchEnd UNKNOWN = new LaunchEnd(0, 0, false);
}
