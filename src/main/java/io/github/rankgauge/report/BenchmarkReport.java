package io.github.rankgauge.report;

import com.fasterxml.jackson.core.JsonGenerator;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.storage.FileFormat;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** Benchmarks' results, each beside its yardstick. */
public final class BenchmarkReport {
  private static final FileFormat FORMAT = new FileFormat("rankgauge-benchmark", 1);
  private static final String COLUMNS = "%-30s %7s %6s %9s %5s %12s %5s\n";

  private BenchmarkReport() {}

  /** A table for people. */
  public static void writeText(List<Comparison> results, Writer out) throws IOException {
    out.write(
        Units.format(
            COLUMNS, "", "median", "spread", "yardstick", "ratio", "95% interval", "heap"));
    for (Comparison result : results) {
      out.write(Units.format(COLUMNS, cellsOf(result).toArray()));
    }
    for (String yardstick : results.stream().map(Comparison::yardstick).distinct().toList()) {
      out.write("Yardstick: " + yardstick + ". Heap: Java bytes allocated each time.\n");
    }
  }

  /** A document with {@code results[]}. */
  public static void writeJson(List<Comparison> results, Writer out) throws IOException {
    try (JsonGenerator json = FORMAT.begin(out)) {
      JsonReport.writeRows(json, "results", results.stream().map(Columns::ofRecord).toList());
    }
    out.write('\n');
  }

  /** A row per result. */
  public static void writeCsv(List<Comparison> results, Writer out) throws IOException {
    CsvReport.writeRows(results.stream().map(Columns::ofRecord).iterator(), out);
  }

  static List<String> cellsOf(Comparison result) {
    return List.of(
        result.name() + (result.bytes() > 0 ? ", " + Units.bytes((double) result.bytes()) : ""),
        Units.seconds(result.seconds()),
        Units.format("%.0f%%", 100 * result.spread()),
        Units.seconds(result.yardstickSeconds()),
        Units.format("%.2f", result.ratio()),
        Units.format("%.2f-%.2f", result.ratioLow(), result.ratioHigh()),
        Units.bytes(result.allocatedBytes()));
  }
}
