package io.github.rankgauge.report.text;

import io.github.rankgauge.internal.Units;
import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.machine.Table;
import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.report.Tables;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** What {@code bench} has measured, for people. */
public final class BenchmarkReport {
  private static final String COLUMNS = "%-40s %7s %6s %9s %5s %12s %7s\n";

  private BenchmarkReport() {}

  /** A table for people. */
  public static void writeText(List<Comparison> results, Writer out) throws IOException {
    out.write(
        Units.format(
            COLUMNS, "", "median", "spread", "yardstick", "ratio", "95% interval", "heap"));
    for (Comparison result : results) {
      out.write(Units.format(COLUMNS, Tables.cellsOf(result).toArray()));
    }
    for (String yardstick : results.stream().map(Comparison::yardstick).distinct().toList()) {
      out.write("Yardstick: " + yardstick + ".\n");
    }
    out.write("Heap: Java bytes allocated each time.\n");
    if (results.stream().anyMatch(result -> result.name().endsWith("(far)"))) {
      out.write("Near and far: rounds in which the two cores did and did not share a cache.\n");
    }
  }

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
}
