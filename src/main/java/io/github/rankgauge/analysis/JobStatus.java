package io.github.rankgauge.analysis;

import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.run.Ending;
import io.github.rankgauge.run.RankGroup;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.Verdict;
import io.github.rankgauge.run.io.RunFile;
import io.github.rankgauge.run.io.WatchedJob;
import io.github.rankgauge.storage.UnreadableFileException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * Where a folder's job is now, or was when it ended.
 *
 * @param worldSize 0 while the job starts
 * @param reason why it has ended; empty if it has not, or did so normally
 * @param verdict for a job that has ended, what it was in until then
 * @hidden
 */
@SuppressWarnings("exports")
public record JobStatus(
    String program,
    int worldSize,
    boolean hasEnded,
    String reason,
    Verdict verdict,
    Optional<Efficiency> soFar,
    Optional<Efficiency> recently) {
  /** MPI's factors over so many seconds. */
  public record Efficiency(
      double seconds,
      OptionalDouble parallel,
      OptionalDouble loadBalance,
      OptionalDouble communication) {}

  /**
   * Of the job in a folder that is worst off, or if none runs, of the latest.
   *
   * @param path a job's folder, or a run's file
   */
  public static JobStatus of(Path path) throws UnreadableFileException {
    if (!Files.isDirectory(path)) {
      return of(RunFile.read(path));
    }
    Optional<WatchedJob> running =
        WatchedJob.in(path, "").stream()
            .filter(job -> !job.isOver())
            .max(
                Comparator.comparing((WatchedJob job) -> job.verdict().provesDeadlock())
                    .thenComparing(job -> job.verdict().hangs())
                    .thenComparing(job -> !job.spawned())
                    .thenComparingLong(WatchedJob::writtenAt));
    if (running.isPresent()) {
      return of(running.get());
    }
    return isStarting(path)
        ? new JobStatus(
            "",
            0,
            false,
            "",
            Verdict.ofNoHang("No rank has got through MPI_Init yet.", List.of()),
            Optional.empty(),
            Optional.empty())
        : of(RunFile.read(path));
  }

  /** {@code running}, {@code stuck}, {@code deadlocked} or {@code ended}. */
  public String state() {
    return hasEnded ? "ended" : verdict.state();
  }

  /** Whether the probe is there, and nothing has been measured. */
  private static boolean isStarting(Path folder) {
    List<String> names =
        Arrays.asList(Objects.requireNonNullElse(folder.toFile().list(), new String[0]));
    return names.stream().anyMatch(name -> name.matches("\\.(probe|job)-.*"))
        && names.stream().noneMatch(name -> name.matches("run\\.json|snapshot-.*\\.json"));
  }

  private static JobStatus of(WatchedJob job) {
    return new JobStatus(
        job.program(),
        job.worldSize(),
        false,
        "",
        job.verdict(),
        efficiencyOf(job.soFar()),
        efficiencyOf(job.recently()));
  }

  private static JobStatus of(Run run) {
    Metrics whole =
        new Metrics(Run.GLOBAL, run.region(Run.GLOBAL).totals(), Model.HYBRID_V2, Optional.empty());
    List<RankGroup> lastCalls =
        run.ending().stream()
            .flatMap(ending -> ending.ranksByLastCall().entrySet().stream())
            .map(entry -> groupOf(entry.getKey(), entry.getValue()))
            .toList();
    return new JobStatus(
        run.program(),
        run.nodeOfRank().size(),
        true,
        run.ending().map(Ending::reason).orElse(""),
        run.hang().orElse(Verdict.ofNoHang("", lastCalls)),
        Optional.of(
            new Efficiency(
                (double) whole.totals().elapsedTime() / Units.NANOS_PER_SECOND,
                whole.get(Factor.MPI_PARALLEL_EFFICIENCY),
                whole.mpiLoadBalance(),
                whole.mpiCommunicationEfficiency())),
        Optional.empty());
  }

  private static RankGroup groupOf(Ending.LastCall call, Ranges ranks) {
    String activity = call.function().isEmpty() ? "unknown" : call.inside() ? "mpi" : "after";
    return new RankGroup(ranks.toString(), activity, call.function(), "", "", "", "", "", 0);
  }

  private static Optional<Efficiency> efficiencyOf(WatchedJob.Period period) {
    return Optional.of(period)
        .filter(any -> any.elapsed() > 0)
        .map(
            any ->
                new Efficiency(
                    (double) period.elapsed() / Units.NANOS_PER_SECOND,
                    share(period.meanUseful(), period.elapsed()),
                    share(period.meanUseful(), period.mostUseful()),
                    share(period.mostUseful(), period.elapsed())));
  }

  private static OptionalDouble share(long part, long whole) {
    return whole == 0 ? OptionalDouble.empty() : OptionalDouble.of((double) part / (double) whole);
  }
}
