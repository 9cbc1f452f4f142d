package io.github.rankgauge.report.text;

import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.analysis.FunctionTime;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Metrics;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;

/** The parts of the text report that hold a run against its machine. */
final class ModelComparisonText {
  private static final String FUNCTION = "%-26s %13s %12s %12s %12s";
  private static final String REGION = "%-26s %13s %12s %25s";

  private ModelComparisonText() {}

  static String transfers(Analysis analysis, int rows) {
    if (analysis.transfers().isEmpty()) {
      return "";
    }
    double ranks = analysis.ranks();
    StringBuilder text = new StringBuilder("\n");
    text.append(
        Lines.line(
            FUNCTION, "Against the machine", "time a rank", "it needs", "transfer", "waiting"));
    for (FunctionTime split : analysis.transfers().stream().limit(rows).toList()) {
      DoubleFunction<String> known =
          nanos -> split.need().isPresent() ? Units.time(nanos / ranks) : "n/a";
      text.append(
          Lines.line(
              FUNCTION,
              Printable.name(split.function()),
              Units.time(split.time() / ranks),
              known.apply(split.need().orElse(0)),
              known.apply(split.transfer()),
              known.apply(split.waiting())));
    }
    return text
        + Lines.line(
            FUNCTION,
            "All of MPI",
            Units.time(analysis.sumOfTransfers(FunctionTime::time) / ranks),
            Units.time(analysis.sumOfTransfers(split -> split.need().orElse(0)) / ranks),
            Units.time(analysis.sumOfTransfers(FunctionTime::transfer) / ranks),
            Units.time(analysis.sumOfTransfers(FunctionTime::waiting) / ranks));
  }

  static String bandwidths(Analysis analysis, int rows) {
    List<Metrics> regions =
        analysis.run().regions().keySet().stream()
            .filter(name -> analysis.isWholeRun() || name.equals(analysis.metrics().region()))
            .map(analysis::region)
            .filter(region -> analysis.bytesPerSecond(region.region()).isPresent())
            .sorted(Comparator.comparingLong(region -> -region.totals().elapsedTime()))
            .limit(rows)
            .toList();
    if (regions.isEmpty()) {
      return "";
    }
    StringBuilder text = new StringBuilder("\n");
    text.append(
        Lines.line(REGION, "Memory traffic", "bytes", "bandwidth", "share of STREAM's triad"));
    for (Metrics region : regions) {
      OptionalDouble share = analysis.streamShare(region.region());
      String without = analysis.hasMachine() ? "n/a" : "see --machine";
      text.append(
          Lines.line(
              REGION,
              Printable.name(region.region()),
              Units.bytes(region.totals().bytesMoved()),
              Units.rate(analysis.bytesPerSecond(region.region()).orElse(0)),
              share.isPresent() ? Units.format("%.0f%%", 100 * share.getAsDouble()) : without));
    }
    return text.toString();
  }
}
