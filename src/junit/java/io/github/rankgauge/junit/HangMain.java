package io.github.rankgauge.junit;

import io.github.rankgauge.analysis.JobStatus;
import io.github.rankgauge.report.text.StatusText;
import io.github.rankgauge.storage.UnreadableFileException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/**
 * Prints a job's status once it is deadlocked, or at a time. It is a process of its own so that the
 * build's JVM loads no native code. The arguments are the probe's folder, and the time in
 * milliseconds.
 */
final class HangMain {
  static final int DEADLOCKED = 3;

  private HangMain() {}

  /** Called by {@link TestJob}. */
  public static void main(String[] arguments) throws InterruptedException {
    String text = "";
    boolean isDeadlocked = false;
    do {
      TimeUnit.MILLISECONDS.sleep(500);
      try {
        JobStatus status = JobStatus.of(Path.of(arguments[0]));
        text = StatusText.of(status);
        isDeadlocked = !status.hasEnded() && status.verdict().provesDeadlock();
      } catch (UnreadableFileException notYet) {
        text = text.isEmpty() ? "Nothing is known of its ranks: " + notYet.getMessage() : text;
      }
    } while (!isDeadlocked && System.currentTimeMillis() < Long.parseLong(arguments[1]));
    System.out.print(text);
    System.exit(isDeadlocked ? DEADLOCKED : 0);
  }
}
