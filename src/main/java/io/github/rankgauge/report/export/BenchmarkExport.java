package io.github.rankgauge.report.export;

import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.machine.Point;
import io.github.rankgauge.machine.Table;
import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.storage.Fields;
import io.github.rankgauge.storage.FileFormat;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** What {@code bench} has measured, as JSON and CSV. */
public final class BenchmarkExport {
  private static final FileFormat FORMAT = new FileFormat("rankgauge-benchmark", 1);

  private BenchmarkExport() {}

  /** A document with {@code results[]}. */
  public static void writeJson(List<Comparison> results, Writer out) throws IOException {
    FORMAT.write(out, Fields.of("results", results));
  }

  /** A row per result. */
  public static void writeCsv(List<Comparison> results, Writer out) throws IOException {
    CsvReport.writeRows(results.stream().map(Columns::ofRecord).iterator(), out);
  }

  /** A row for each point. */
  public static void writeCsv(MachineModel model, Writer out) throws IOException {
    CsvReport.writeRows(
        model.tables().values().stream()
            .flatMap(table -> table.points().stream().map(point -> rowOf(table, point)))
            .iterator(),
        out);
  }

  private static Fields rowOf(Table table, Point point) {
    return Fields.of("table", table.name())
        .with(Columns.ofRecord(point))
        .with("bytesPerSecond", table.bytesPerSecond(point.bytes()));
  }
}
