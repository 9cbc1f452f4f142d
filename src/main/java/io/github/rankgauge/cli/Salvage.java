package io.github.rankgauge.cli;

import io.github.rankgauge.monitor.internal.Remains;
import io.github.rankgauge.monitor.internal.Run;
import io.github.rankgauge.monitor.internal.RunFile;
import io.github.rankgauge.monitor.internal.Snapshots;
import io.github.rankgauge.report.JsonReport;
import io.github.rankgauge.report.Report;
import io.github.rankgauge.storage.UnreadableFileException;
import io.github.rankgauge.storage.WholeFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** Writes the runs of jobs that died, from their snapshots. */
final class Salvage {
  private static final long PATIENCE_NANOS = 5_000_000_000L;
  private static final long NANOS_BETWEEN_LOOKS = 50_000_000;

  private final Path folder;
  private final Set<String> earlierJobs;

  /** Before the command starts. The snapshots that are there now are another's, and stay. */
  Salvage(Path folder) throws UnreadableFileException {
    this.folder = folder;
    earlierJobs = Snapshots.in(folder).stream().map(Snapshots::job).collect(Collectors.toSet());
  }

  /**
   * After the command has ended. The latest job's run gets the name {@code run.json}.
   *
   * @param unfinished whether a job is known to have started MPI and not written its run
   * @param signal the one that has ended the command, or 0
   * @return whether there was any
   */
  boolean writeRuns(boolean unfinished, int signal, PrintWriter err) throws IOException {
    // The watchers write once more when their ranks are gone, which may be after the launcher.
    long start = System.nanoTime();
    while (!areFinal(newJobs(), unfinished) && System.nanoTime() - start < PATIENCE_NANOS) {
      LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
    }
    List<Snapshots> jobs = newJobs();
    Path runFile = RunFile.locate(folder);
    List<Snapshots> later = jobs.stream().filter(job -> job.areLaterThan(runFile)).toList();
    for (Snapshots job : jobs) {
      boolean latest = !later.isEmpty() && job.equals(later.get(later.size() - 1));
      Run run = job.read().toRun(latest ? signal : 0);
      if (latest && Files.exists(runFile)) {
        Main.tell(err, "the earlier " + runFile + " is now " + Files.move(runFile, freeName()));
      }
      Path file = latest ? runFile : freeName();
      WholeFile.write(file, out -> JsonReport.write(new Report(run), out));
      if (!latest) {
        Main.tell(err, "an earlier job did not end normally; its run is " + file);
      }
      for (Path snapshot : job.files()) {
        Files.deleteIfExists(snapshot);
      }
    }
    return !jobs.isEmpty();
  }

  private List<Snapshots> newJobs() throws UnreadableFileException {
    return Snapshots.in(folder).stream().filter(job -> !earlierJobs.contains(job.job())).toList();
  }

  private static boolean areFinal(List<Snapshots> jobs, boolean unfinished)
      throws UnreadableFileException {
    for (Snapshots job : jobs) {
      Remains remains = job.read();
      if (!remains.areFinal()) {
        return false;
      }
    }
    return !jobs.isEmpty() || !unfinished;
  }

  private Path freeName() {
    for (int number = 1; ; number++) {
      Path name = folder.resolve("run." + number + ".json");
      if (!Files.exists(name, LinkOption.NOFOLLOW_LINKS)) {
        return name;
      }
    }
  }
}
