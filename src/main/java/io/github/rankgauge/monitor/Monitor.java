package io.github.rankgauge.monitor;

import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.NodeSummary;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.Pause;
import io.github.rankgauge.natives.Recorder;
import io.github.rankgauge.run.GpuProblem;
import io.github.rankgauge.run.io.RunFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Switches measurement on, and turns what was measured into metrics. A region that is open is read
 * as if it stopped now. The monitor's own time and messages count in no region. A GPU's work is
 * known only once it has finished, so synchronize the device before collecting.
 *
 * <p>Measurement begins afresh with the first monitor, and goes on until the last is closed. Under
 * {@code rankgauge run} it has begun with MPI, and a monitor reads that same recording.
 */
public final class Monitor implements AutoCloseable {
  private final @Nullable RegionReduction ranks;
  private final Set<Path> written = new HashSet<>();
  private boolean closed;
  private boolean warnedOfGpus;

  private Monitor(@Nullable RegionReduction ranks) {
    this.ranks = ranks;
    if (!Recorder.switchOn()) {
      throw new IllegalStateException("There is no memory to record in");
    }
  }

  /** Starts measuring the ranks of a communicator. Collective. */
  public static Monitor start(Comm comm) {
    try (Pause pause = new Pause()) {
      // Before the first collective, since loading CUPTI takes a different time on each rank.
      Recorder.watchGpus();
      return new Monitor(RegionReduction.over(Communicator.of(comm)));
    }
  }

  /** Starts measuring this process alone. It needs no MPI. */
  public static Monitor start() {
    try (Pause pause = new Pause()) {
      Recorder.watchGpus();
      return new Monitor(null);
    }
  }

  /** A region's metrics over all ranks, for every rank. Collective. */
  public synchronized Metrics collect(Region region) {
    try (Pause pause = new Pause()) {
      RegionReading own = read(region);
      return ranks == null
          ? metrics(own, own.totals(), true)
          : metrics(own, ranks.toAll(own), ranks.isFirst());
    }
  }

  /** A region's metrics over all ranks, for the root alone. Collective. */
  public synchronized Optional<Metrics> collect(Region region, int root) {
    try (Pause pause = new Pause()) {
      if (ranks != null) {
        RegionReading own = read(region);
        return ranks.toRoot(own, root).map(totals -> metrics(own, totals, true));
      }
      if (root != 0) {
        throw new IllegalArgumentException("Without MPI the root is 0, not " + root);
      }
      return Optional.of(collect(region));
    }
  }

  /** A region's summary over the ranks on this rank's node. Collective over all ranks. */
  public synchronized NodeSummary collectNode(Region region) {
    try (Pause pause = new Pause()) {
      RegionReading own = read(region);
      return ranks == null ? own.asNode(own.get("elapsedTime")) : ranks.onNode(own);
    }
  }

  /** A region's metrics in this process alone, with no communication. */
  public synchronized Metrics local(Region region) {
    try (Pause pause = new Pause()) {
      RegionReading own = read(region);
      return metrics(own, own.totals(), ranks == null || ranks.isFirst());
    }
  }

  /**
   * Has rank 0 write all regions and MPI calls to a run file, for {@code rankgauge report}.
   * Collective. A file that this monitor did not write is first renamed, with a warning.
   *
   * @param path the file, or a folder that gets {@code run.json}
   * @throws UncheckedIOException on every rank, if the file cannot be written
   */
  public synchronized void write(Path path) {
    try (Pause pause = new Pause()) {
      checkOpen();
      Path file = RunFile.locate(path).toAbsolutePath();
      boolean again = written.contains(file);
      // As given: in the C locale, Java misspells a working directory beyond ASCII.
      Path given = RunFile.locate(path);
      int error =
          ranks == null
              ? Recorder.writeRunAlone(given.toString(), again)
              : ranks.writeRun(given, again);
      if (error != 0) {
        String message = "Cannot write " + file + ": " + Boot.errorText(error);
        throw new UncheckedIOException(message, new IOException(message));
      }
      written.add(file);
    }
  }

  /** Stops measuring, unless another monitor is open. Collective; closing twice does nothing. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    if (ranks != null) {
      ranks.close();
    }
    closed = true;
    Recorder.switchOff();
    Recorder.unwatchGpus();
  }

  private RegionReading read(Region region) {
    checkOpen();
    return RegionReading.of(Objects.requireNonNull(region, "The region is null"));
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("The monitor is closed");
    }
  }

  /** Warns of GPUs that were not measured: once, and only on a rank that reports. */
  private Metrics metrics(RegionReading own, Totals totals, boolean reports) {
    if (reports && totals.numUnseenGpuRanks() > 0 && !warnedOfGpus) {
      warnedOfGpus = true;
      System.err.println(
          "rankgauge: " + GpuProblem.explain(totals.numUnseenGpuRanks(), own.get("gpuProblem")));
    }
    return new Metrics(own.region(), totals);
  }
}
