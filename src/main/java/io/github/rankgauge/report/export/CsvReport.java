package io.github.rankgauge.report.export;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.analysis.Wait;
import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.report.Table;
import io.github.rankgauge.run.CallGroup;
import io.github.rankgauge.run.CallSums;
import io.github.rankgauge.run.DeviceSummary;
import io.github.rankgauge.run.FileUse;
import io.github.rankgauge.run.RegionResult;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.Traffic;
import io.github.rankgauge.storage.Fields;
import java.io.IOException;
import java.io.Writer;
import java.util.Collection;
import java.util.Iterator;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table of a run, with a header. A value that is unknown is an empty cell. */
public final class CsvReport {
  private static final Pattern FORMULA = Pattern.compile("^(?=\\s*[-=+@]|[\t\r'])");
  private static final CsvFactory CSV =
      CsvFactory.builder()
          .enable(CsvGenerator.Feature.STRICT_CHECK_FOR_QUOTING)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  private CsvReport() {}

  /** Writes the table for all regions, or for the report's own unless that is the whole run. */
  public static void write(Analysis analysis, Table table, Writer out) throws IOException {
    Run run = analysis.run();
    Stream<Fields> rows =
        switch (table) {
          case EXPECTED -> analysis.transfers().stream().map(Columns::of);
          case WAITS -> analysis.waits().stream().map(Columns::of);
          case FILES -> run.files().stream().map(file -> Columns.of(file, run.nodeOfRank().size()));
          case MESSAGES -> run.traffic().stream().map(Columns::of);
          case CALLS ->
              run.calls().entrySet().stream()
                  .flatMap(
                      calls ->
                          analysis.within(calls.getValue()).stream()
                              .map(group -> callRow(calls.getKey(), group)));
          default ->
              (analysis.isWholeRun()
                      ? run.regions().keySet().stream()
                      : Stream.of(analysis.metrics().region()))
                  .flatMap(
                      name ->
                          rowsOf(analysis, table, name)
                              .map(row -> Fields.of("region", name).with(row)));
        };
    if (!writeRows(rows.iterator(), out)) {
      writeHeader(table, out);
    }
  }

  private static Fields callRow(String function, CallGroup group) {
    return Fields.of("function", function).with(Columns.of(group));
  }

  private static void writeHeader(Table table, Writer out) throws IOException {
    Fields any =
        switch (table) {
          case CALLS -> callRow("", new CallGroup("", 0, 0, CallSums.NONE));
          case GPUS ->
              Fields.of("region", "")
                  .with(Columns.ofRecord(new DeviceSummary("", "", 0, 0, 0, 0, 0)));
          case WAITS -> Columns.of(new Wait(0, "", Optional.empty(), "", "", Optional.empty()));
          case FILES ->
              Columns.of(new FileUse("", Ranges.of(IntStream.empty()), 0, 0, 0, 0, 0, 0, 0, 0), 1);
          case MESSAGES -> Columns.of(new Traffic(0, 0, 0, 0));
          default -> new Fields();
        };
    out.write(any.isEmpty() ? "" : String.join(",", any.keySet()) + "\n");
  }

  /** The header comes from the first row. Returns whether there was one. */
  static boolean writeRows(Iterator<Fields> rows, Writer out) throws IOException {
    boolean any = false;
    try (CsvGenerator csv = CSV.createGenerator(out)) {
      for (; rows.hasNext(); any = true) {
        Fields row = rows.next();
        if (!any) {
          writeLine(csv, row.keySet());
        }
        writeLine(csv, row.values());
      }
    }
    return any;
  }

  private static Stream<Fields> rowsOf(Analysis analysis, Table table, String name) {
    RegionResult region = analysis.run().region(name);
    return switch (table) {
      case RANKS ->
          IntStream.range(0, region.ranks().rows())
              .mapToObj(row -> Columns.ofRank(analysis.run(), region, row));
      case NODES -> Columns.ofNodes(analysis.run(), region).stream();
      case GPUS -> DeviceSummary.of(analysis.run(), region).stream().map(Columns::ofRecord);
      default -> Stream.of(Columns.of(analysis.region(name), analysis));
    };
  }

  private static void writeLine(JsonGenerator csv, Collection<? extends @Nullable Object> cells)
      throws IOException {
    csv.writeStartArray();
    for (Object cell : cells) {
      if (cell instanceof Number number) {
        csv.writeNumber(number.toString());
      } else {
        // A spreadsheet would run a name that begins like a formula; an apostrophe keeps it text.
        csv.writeString(cell == null ? "" : FORMULA.matcher(cell.toString()).replaceFirst("'"));
      }
    }
    csv.writeEndArray();
  }
}
