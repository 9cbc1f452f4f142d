package io.github.rankgauge.cli;

import io.github.rankgauge.monitor.internal.Run;
import io.github.rankgauge.monitor.internal.RunFile;
import io.github.rankgauge.monitor.internal.Snapshots;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.NativeLibraries;
import io.github.rankgauge.natives.Recorder;
import io.github.rankgauge.report.JsonReport;
import io.github.rankgauge.report.Report;
import io.github.rankgauge.storage.UnreadableFileException;
import io.github.rankgauge.storage.WholeFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Writes the runs that a launch's jobs could not, from their snapshots. */
final class Salvage {
  private static final long PATIENCE_NANOS = 5_000_000_000L;
  private static final long NANOS_BETWEEN_LOOKS = 50_000_000;

  private final Launch launch;

  Salvage(Launch launch) {
    this.launch = launch;
  }

  /**
   * After the command has ended. The latest job's run gets the name {@code run.json}.
   *
   * @param signal the one that has ended the command, or 0
   */
  void writeRuns(int signal, PrintWriter err) throws IOException {
    // The watchers write once more when their ranks are gone, which may be after the launcher.
    long start = System.nanoTime();
    while (!areFinal() && System.nanoTime() - start < PATIENCE_NANOS) {
      LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
    }
    List<Snapshots> jobs = launch.snapshots();
    if (jobs.isEmpty()) {
      return;
    }
    Path runFile = RunFile.locate(launch.folder());
    Snapshots latest = RunFile.supersededBy(runFile, jobs).orElse(null);
    for (Snapshots job : jobs) {
      Run run = job.read().toRun(job.equals(latest) ? signal : 0);
      String stem = job.spawned() ? "spawned" : "run";
      if (job.equals(latest)) {
        setEarlierRunAside();
        write(run, runFile);
      } else if (new Launch(launch.folder(), job.job()).latestRun(stem).isEmpty()) {
        Path file = launch.freeName(stem);
        write(run, file);
        Main.tell(err, "the run of another job, made from its snapshots, is " + file);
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

  private void setEarlierRunAside() throws IOException {
    NativeLibraries.loadCore();
    int error = Recorder.setEarlierRunAside(launch.folder().toString());
    if (error != 0) {
      throw new IOException(Boot.errorText(error));
    }
  }

  private static void write(Run run, Path file) throws IOException {
    WholeFile.write(file, out -> JsonReport.write(new Report(run), out));
  }
}
