package io.github.rankgauge.report;

import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.analysis.Wait;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.run.DeviceSummary;
import io.github.rankgauge.run.Traffic;
import java.util.List;
import java.util.Optional;

/** A run's waits, messages and GPUs as cells, for the text and the page. */
public final class RunRows {
  /** A heading that begins with # is that of a column of figures. */
  public static final List<String> WAIT_HEADINGS =
      List.of("Waiting in", "Site", "#Time a rank", "Ranks", "For ranks", "Late at");

  public static final List<String> MESSAGE_HEADINGS =
      List.of("#From", "#To", "#Messages", "#Bytes");

  private static final int RANKS_WIDTH = 8;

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

  private static String shortened(String ranks) {
    int cut = ranks.indexOf(',', RANKS_WIDTH);
    return cut < 0 ? ranks : ranks.substring(0, cut) + ",...";
  }
}
