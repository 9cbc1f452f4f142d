package io.github.rankgauge.report.export;

import com.fasterxml.jackson.core.JsonGenerator;
import io.github.rankgauge.analysis.Change;
import io.github.rankgauge.analysis.RunComparison;
import io.github.rankgauge.metrics.internal.Scaling;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.storage.FileFormat;
import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compared runs as JSON and CSV. */
public final class ComparisonExport {
  private static final FileFormat FORMAT = new FileFormat("rankgauge-comparison", 1);

  private ComparisonExport() {}

  /** Every run and shared region, and what changed in one region. */
  public static void writeJson(RunComparison comparison, String region, Writer out)
      throws IOException {
    try (JsonGenerator json = FORMAT.begin(out)) {
      json.writeStringField("model", comparison.model().toString());
      json.writeStringField("scaling", comparison.scalingName());
      json.writeBooleanField("scalingAssumed", comparison.scalingIsAssumed());
      String[] notes = comparison.notes().toArray(String[]::new);
      json.writeFieldName("notes");
      json.writeArray(notes, 0, notes.length);
      json.writeArrayFieldStart("runs");
      for (int run = 0; run < comparison.entries().size(); run++) {
        writeRun(json, comparison, run);
      }
      json.writeEndArray();
      json.writeArrayFieldStart("changes");
      for (Change change : comparison.changes(region)) {
        writeChange(json, change);
      }
      json.writeEndArray();
    }
    out.write('\n');
  }

  /** A row for each run in each shared region, or in one unless that is the whole run. */
  public static void writeCsv(RunComparison comparison, String region, Writer out)
      throws IOException {
    List<String> regions = region.equals(Run.GLOBAL) ? comparison.regions() : List.of(region);
    CsvReport.writeRows(
        regions.stream()
            .flatMap(
                name ->
                    IntStream.range(0, comparison.entries().size())
                        .mapToObj(run -> row(comparison, run, name)))
            .iterator(),
        out);
  }

  private static Map<String, @Nullable Object> row(
      RunComparison comparison, int run, String region) {
    return CsvReport.after(
        "region",
        region,
        CsvReport.after(
            "file", comparison.entries().get(run).file(), keysOf(comparison, run, region)));
  }

  private static void writeRun(JsonGenerator json, RunComparison comparison, int run)
      throws IOException {
    RunComparison.Entry entry = comparison.entries().get(run);
    json.writeStartObject();
    json.writeStringField("file", entry.file());
    json.writeStringField("program", entry.run().program());
    json.writeBooleanField("complete", entry.run().complete());
    json.writeNumberField("numCpus", entry.global().numCpus());
    json.writeObjectFieldStart("regions");
    for (String region : comparison.regions()) {
      json.writeObjectFieldStart(region);
      JsonReport.writeMembers(json, keysOf(comparison, run, region));
      json.writeEndObject();
    }
    json.writeEndObject();
    json.writeEndObject();
  }

  private static void writeChange(JsonGenerator json, Change change) throws IOException {
    json.writeStartObject();
    json.writeNumberField("from", change.from());
    json.writeNumberField("to", change.to());
    json.writeStringField("region", change.region());
    json.writeObjectField("elapsedTime", Columns.whole(change.elapsed().growth()));
    JsonReport.writeRows(
        json, "parts", change.parts().stream().map(ComparisonExport::keysOf).toList());
    JsonReport.writeRows(
        json, "calls", change.functions().stream().map(ComparisonExport::keysOf).toList());
    json.writeEndObject();
  }

  private static Map<String, @Nullable Object> keysOf(Change.Part part) {
    Map<String, @Nullable Object> keys = new LinkedHashMap<>();
    keys.put("id", part.id());
    keys.put("before", Columns.whole(part.before()));
    keys.put("after", Columns.whole(part.after()));
    return keys;
  }

  private static Map<String, @Nullable Object> keysOf(
      RunComparison comparison, int run, String region) {
    Map<String, @Nullable Object> keys = new LinkedHashMap<>();
    for (Scaling.Factor factor : Scaling.Factor.values()) {
      keys.put(factor.key(), Columns.orNull(comparison.factor(factor, run, region)));
    }
    keys.putAll(Columns.of(comparison.metrics(run, region)));
    return keys;
  }
}
