package io.github.rankgauge.report.export;

import com.fasterxml.jackson.core.JsonGenerator;
import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.machine.Point;
import io.github.rankgauge.machine.Table;
import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.storage.FileFormat;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code bench} has measured, as JSON and CSV. */
public final class BenchmarkExport {
  private static final FileFormat FORMAT = new FileFormat("rankgauge-benchmark", 1);

  private BenchmarkExport() {}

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

  /** A row for each point. */
  public static void writeCsv(MachineModel model, Writer out) throws IOException {
    CsvReport.writeRows(
        model.tables().values().stream()
            .flatMap(table -> table.points().stream().map(point -> rowOf(table, point)))
            .iterator(),
        out);
  }

  private static Map<String, @Nullable Object> rowOf(Table table, Point point) {
    Map<String, @Nullable Object> row =
        CsvReport.after("table", table.name(), Columns.ofRecord(point));
    row.put("bytesPerSecond", table.bytesPerSecond(point.bytes()));
    return row;
  }
}
