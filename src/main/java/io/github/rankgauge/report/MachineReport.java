package io.github.rankgauge.report;

import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.machine.Point;
import io.github.rankgauge.machine.Table;
import java.io.IOException;
import java.io.Writer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A machine model for people and for spreadsheets. */
public final class MachineReport {
  private MachineReport() {}

  /** Every table, the fits, and then the summary. */
  public static void writeText(MachineModel model, Writer out) throws IOException {
    for (Table table : model.tables().values()) {
      out.write(table + "\n");
      if (table.name().contains("pingpong") && table.points().size() > 1) {
        out.write("postal fit\n" + table.postalFit().toString().indent(2));
      }
      if (table.name().equals("halo")
          && table.last().bytes() > 0
          && (model.has("pingpong") || model.has("pingpong.remote"))) {
        out.write("max-rate fit for k ranks\n  " + model.maxRateFit() + "\n");
      }
      out.write('\n');
    }
    out.write(model + "\n");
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
