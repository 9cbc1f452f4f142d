package io.github.rankgauge.report;

import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.analysis.HotFunction;
import io.github.rankgauge.analysis.Wait;
import io.github.rankgauge.environment.Environment;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.run.DeviceSummary;
import io.github.rankgauge.run.FileUse;
import io.github.rankgauge.run.RankTable;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.Traffic;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A run's waits, messages, files and GPUs as cells, for the text and the page. */
public final class RunRows {
  /** A heading that begins with # is that of a column of figures. */
  public static final List<String> WAIT_HEADINGS =
      List.of("Waiting in", "Site", "#Time a rank", "Ranks", "For ranks", "Late at");

  public static final List<String> MESSAGE_HEADINGS =
      List.of("#From", "#To", "#Messages", "#Bytes");

  public static final List<String> FILE_HEADINGS =
      List.of("File", "Ranks", "#Read", "#Written", "#Calls", "#Time a rank");

  private static final int RANKS_WIDTH = 8;

  private static final double LEAST_FILE_SHARE = 0.01;

  private RunRows() {}

  public static List<String> of(Wait wait) {
    return List.of(
        Printable.name(wait.function()),
        Printable.of(wait.site().orElse("")),
        Units.seconds(wait.seconds()),
        shortened(wait.ranks()),
        shortened(wait.lateRanks()),
        Printable.of(wait.lateSite().orElse("")));
  }

  public static List<String> of(Traffic pair) {
    return List.of(
        Integer.toString(pair.from()),
        pair.to() == Traffic.OTHER_PEERS ? "others" : Integer.toString(pair.to()),
        Units.format("%,d", pair.count()),
        Units.bytes((double) pair.bytes()));
  }

  public static List<String> of(FileUse file, Run run) {
    return List.of(
        Printable.of(file.path()),
        shortened(file.ranks().toString()),
        Units.bytes((double) file.readBytes()),
        Units.bytes((double) file.writtenBytes()),
        Units.format("%,d", file.calls()),
        Units.time((double) file.time() / run.nodeOfRank().size()));
  }

  public static List<String> of(HotFunction function) {
    return List.of(
        Printable.of(function.name()),
        Units.format("%.1f%%", 100 * function.share()),
        Printable.of(function.where()));
  }

  /** How much of the factors' two times is access to files, if that is worth a line. */
  public static Optional<String> fileTimeOf(Totals totals) {
    if (totals.fileTime() + totals.mpiFileTime()
        < LEAST_FILE_SHARE * Math.max(1, totals.usefulTime() + totals.mpiTime())) {
      return Optional.empty();
    }
    return Optional.of(
        Units.format(
            "File I/O is %.0f%% of the useful time, and %.0f%% of the time in MPI.",
            100 * totals.fileTime() / Math.max(1, totals.usefulTime()),
            100 * totals.mpiFileTime() / Math.max(1, totals.mpiTime())));
  }

  /** The least and the greatest peak, and the limit of the rank with the greatest. */
  public static Optional<String> memoryOf(Analysis analysis) {
    RankTable ranks = analysis.result().ranks();
    long[] peaks = ranks.column("peakMemory");
    return IntStream.range(0, peaks.length)
        .boxed()
        .max(Comparator.comparingLong(row -> peaks[row]))
        .filter(row -> peaks[row] > 0)
        .map(
            row ->
                "Peak memory: %s to %s a rank%s"
                    .formatted(
                        Units.bytes((double) Arrays.stream(peaks).min().orElse(0)),
                        Units.bytes((double) peaks[row]),
                        analysis
                            .run()
                            .environment()
                            .valueOn(ranks.rankAt(row), "nodeMemory")
                            .map(
                                limit ->
                                    ", under a limit of " + Environment.format("nodeMemory", limit))
                            .orElse("")));
  }

  public static List<String> of(DeviceSummary gpu) {
    return List.of(
        gpu.uuid(),
        Printable.name(gpu.host()),
        gpu.users(),
        Units.time((double) gpu.gpuUsefulTime()),
        Units.time((double) gpu.gpuCommunicationTime()),
        Units.time((double) gpu.gpuInactiveTime()));
  }

  /** Such as {@code +-0.01} for a factor from samples, rounded up; otherwise nothing. */
  public static String errorOf(Metrics metrics, Factor factor) {
    return metrics.errorOf(factor).stream()
        .mapToObj(error -> Units.format("+-%.2f", Math.ceil(100 * error - 0.1) / 100 + 0.0))
        .findAny()
        .orElse("");
  }

  /** How well the clocks agree, for a run on several nodes. */
  public static Optional<String> clocksOf(Analysis analysis) {
    return analysis
        .timeline()
        .filter(timeline -> analysis.run().hosts().size() > 1)
        .map(
            timeline ->
                "The nodes' clocks were aligned to within "
                    + Units.time((double) timeline.clockError())
                    + ".");
  }

  /** What measuring has cost, if that is known. */
  public static Optional<String> overheadOf(Analysis analysis) {
    return analysis.overhead().stream()
        .mapToObj(share -> share < 0.001 ? "under 0.1%" : Units.format("about %.1f%%", 100 * share))
        .map(share -> "Measuring took " + share + " of the run.")
        .findAny();
  }

  private static String shortened(String ranks) {
    int cut = ranks.indexOf(',', RANKS_WIDTH);
    return cut < 0 ? ranks : ranks.substring(0, cut) + ",...";
  }
}
