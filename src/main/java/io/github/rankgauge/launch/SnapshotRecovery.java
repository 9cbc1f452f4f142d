package io.github.rankgauge.launch;

import io.github.rankgauge.run.io.RunFile;
import io.github.rankgauge.run.io.Snapshots;
import io.github.rankgauge.storage.UnreadableFileException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Writes the runs that a launch's jobs could not, from their snapshots. */
public final class SnapshotRecovery {
  private static final long LONGEST_WAIT_NANOS = 5_000_000_000L;
  private static final long NANOS_BETWEEN_LOOKS = 50_000_000;

  private final LaunchedJobs launch;

  /** For the jobs of one launch. */
  public SnapshotRecovery(LaunchedJobs launch) {
    this.launch = launch;
  }

  /**
   * After the command has ended. The latest job's run gets the name {@code run.json}.
   *
   * @param signal the one that has ended the command, or 0
   */
  public void writeRuns(int signal) throws IOException {
    // The watchers write once more when their ranks are gone, which may be after the launcher.
    long start = System.nanoTime();
    while (!areFinal() && System.nanoTime() - start < LONGEST_WAIT_NANOS) {
      LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
    }
    List<Snapshots> jobs = launch.snapshots();
    Snapshots latest = RunFile.supersededBy(RunFile.locate(launch.folder()), jobs).orElse(null);
    for (Snapshots job : jobs) {
      boolean isLatest = job.equals(latest);
      if (isLatest
          || new LaunchedJobs(launch.folder(), job.job())
              .latestRun(job.spawned() ? "spawned" : "run")
              .isEmpty()) {
        job.read().writeRun(launch.folder(), isLatest, isLatest ? signal : 0);
      }
      for (Path snapshot : job.files()) {
        Files.deleteIfExists(snapshot);
      }
    }
  }

  private boolean areFinal() throws UnreadableFileException {
    List<Snapshots> jobs = launch.snapshots();
    for (Snapshots job : jobs) {
      if (!job.read().areFinal()) {
        return false;
      }
    }
    return jobs.stream().map(Snapshots::job).toList().containsAll(launch.unfinishedJobs());
  }
}
