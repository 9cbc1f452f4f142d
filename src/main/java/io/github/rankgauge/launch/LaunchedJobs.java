package io.github.rankgauge.launch;

import io.github.rankgauge.profile.internal.NodeStacks;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.io.LaunchEnd;
import io.github.rankgauge.run.io.ProfileOfRun;
import io.github.rankgauge.run.io.RunFile;
import io.github.rankgauge.run.io.Snapshots;
import io.github.rankgauge.storage.UnreadableFileException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * What the jobs of one {@code rankgauge run} have left in its folder, which others may share.
 *
 * @param id how the id of each of those jobs begins
 */
public record LaunchedJobs(Path folder, String id) {
  private static final long LONGEST_WAIT_NANOS = 5_000_000_000L;
  private static final long POLL_NANOS = 50_000_000;
  private static final Comparator<String> LATEST_FIRST =
      Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()).reversed();

  /**
   * Writes a run for each job that left only snapshots. Call it after the command has ended. The
   * latest job's run gets the name {@code run.json}.
   */
  public void recoverRuns(LaunchEnd end) throws IOException {
    // The watchers write once more when their ranks are gone, which may be after the launcher.
    long start = System.nanoTime();
    while (!snapshotsAreFinal() && System.nanoTime() - start < LONGEST_WAIT_NANOS) {
      LockSupport.parkNanos(POLL_NANOS);
    }
    List<Snapshots> jobs = Snapshots.in(folder, id);
    Snapshots latest = RunFile.supersededBy(RunFile.locate(folder), jobs).orElse(null);
    for (Snapshots job : jobs) {
      boolean isLatest = job.equals(latest);
      String stem = job.spawned() ? "spawned" : "run";
      if (isLatest || new LaunchedJobs(folder, job.job()).latestRun(stem).isEmpty()) {
        job.read().writeRun(folder, isLatest, isLatest ? end : LaunchEnd.UNKNOWN);
      }
      job.delete();
      if (isLatest) {
        ProfileOfRun.recover(folder, job.job());
      }
      for (Path stacks : NodeStacks.in(folder, job.job())) {
        Files.deleteIfExists(stacks);
      }
    }
  }

  private boolean snapshotsAreFinal() throws UnreadableFileException {
    List<Snapshots> jobs = Snapshots.in(folder, id);
    for (Snapshots job : jobs) {
      if (!job.read().areFinal()) {
        return false;
      }
    }
    return jobs.stream().map(Snapshots::job).toList().containsAll(unfinishedJobs());
  }

  /** The jobs that have begun to start MPI, and whose ranks have not written a run. */
  private List<String> unfinishedJobs() {
    return names()
        .filter(name -> name.matches("\\.job-" + id + "\\p{XDigit}+"))
        .map(name -> name.substring(".job-".length()))
        .toList();
  }

  /** Among {@code STEM.json} and the earlier ones, which have numbers. */
  public Optional<Map.Entry<Path, Run>> latestRun(String stem) {
    // Listed only after STEM.json was tried: another job may give it a number meanwhile.
    return ownRun(stem + ".json")
        .or(
            () ->
                names()
                    .filter(name -> name.matches(stem + "\\.[0-9]+\\.json"))
                    .sorted(LATEST_FIRST)
                    .flatMap(name -> ownRun(name).stream())
                    .findFirst());
  }

  private Stream<String> names() {
    return Arrays.stream(Objects.requireNonNullElse(folder.toFile().list(), new String[0]));
  }

  private Optional<Map.Entry<Path, Run>> ownRun(String name) {
    Path file = folder.resolve(name);
    try {
      return (Files.isRegularFile(file) ? Optional.of(RunFile.read(file)) : Optional.<Run>empty())
          .filter(run -> run.origin().job().startsWith(id))
          .map(run -> Map.entry(file, run));
    } catch (UnreadableFileException anothersFile) {
      return Optional.empty();
    }
  }
}
