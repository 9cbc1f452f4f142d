package io.github.rankgauge.report;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.metrics.Metrics;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;

/** The parts of the text report that hold a run against its machine. */
final class ExpectationText {
  private static final String FUNCTION = "%-26s %13s %12s %12s %12s";
  private static final String REGION = "%-26s %13s %12s %25s";

  private ExpectationText() {}

  static String transfers(Report report, int rows) {
    Expectation expectation = new Expectation(report);
    if (expectation.splits().isEmpty()) {
      return "";
    }
    double ranks = report.ranks();
    StringBuilder text = new StringBuilder("\n");
    text.append(
        Texts.line(
            FUNCTION, "Against the machine", "time a rank", "it needs", "transfer", "waiting"));
    for (Transfers.Split split : expectation.splits().stream().limit(rows).toList()) {
      DoubleFunction<String> known =
          nanos -> split.need().isPresent() ? Units.time(nanos / ranks) : "n/a";
      text.append(
          Texts.line(
              FUNCTION,
              Texts.shortened(split.function(), Texts.NAME_WIDTH),
              Units.time(split.time() / ranks),
              known.apply(split.need().orElse(0)),
              known.apply(split.transfer()),
              known.apply(split.waiting())));
    }
    return text
        + Texts.line(
            FUNCTION,
            "All of MPI",
            Units.time(expectation.total(Transfers.Split::time) / ranks),
            Units.time(expectation.total(split -> split.need().orElse(0)) / ranks),
            Units.time(expectation.total(Transfers.Split::transfer) / ranks),
            Units.time(expectation.total(Transfers.Split::waiting) / ranks));
  }

  static String bandwidths(Report report, int rows) {
    List<Metrics> regions =
        report.run().regions().keySet().stream()
            .filter(name -> report.isWholeRun() || name.equals(report.region()))
            .map(report::metricsOf)
            .filter(region -> Expectation.bytesPerSecond(region.totals()).isPresent())
            .sorted(Comparator.comparingLong(region -> -region.totals().elapsedTime()))
            .limit(rows)
            .toList();
    if (regions.isEmpty()) {
      return "";
    }
    Expectation expectation = new Expectation(report);
    StringBuilder text = new StringBuilder("\n");
    text.append(
        Texts.line(REGION, "Memory traffic", "bytes", "bandwidth", "share of STREAM's triad"));
    for (Metrics region : regions) {
      OptionalDouble share = expectation.streamShare(region.totals());
      String without = report.machine().isPresent() ? "n/a" : "see --machine";
      text.append(
          Texts.line(
              REGION,
              Texts.shortened(region.region(), Texts.NAME_WIDTH),
              Units.bytes(region.totals().bytesMoved()),
              Units.rate(Expectation.bytesPerSecond(region.totals()).orElse(0)),
              share.isPresent() ? Units.format("%.0f%%", 100 * share.getAsDouble()) : without));
    }
    return text.toString();
  }
}
