package io.github.rankgauge.report;

import com.fasterxml.jackson.core.JsonGenerator;
import io.github.rankgauge.environment.EnvironmentJson;
import io.github.rankgauge.monitor.internal.CallGroup;
import io.github.rankgauge.monitor.internal.DeviceUse;
import io.github.rankgauge.monitor.internal.Ending;
import io.github.rankgauge.monitor.internal.RankTable;
import io.github.rankgauge.monitor.internal.RegionResult;
import io.github.rankgauge.monitor.internal.Run;
import io.github.rankgauge.monitor.internal.RunFile;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The run file, with all that is computed from it. It reads back as a run file. */
public final class JsonReport {
  private final Report report;
  private final Run run;
  private final JsonGenerator json;
  private final Expectation expectation;

  private JsonReport(Report report, JsonGenerator json) {
    this.report = report;
    this.run = report.run();
    this.json = json;
    expectation = new Expectation(report);
  }

  /** Writes the whole document. */
  public static void write(Report report, Writer out) throws IOException {
    try (JsonGenerator json = RunFile.FORMAT.begin(out)) {
      JsonReport document = new JsonReport(report, json);
      document.identity();
      document.diagnosis();
      document.transfers();
      document.regions();
      document.calls();
      document.environment();
    }
    out.write('\n');
  }

  /** Writes an array of flat objects. */
  static void writeRows(JsonGenerator json, String key, List<Map<String, @Nullable Object>> rows)
      throws IOException {
    json.writeArrayFieldStart(key);
    for (Map<String, @Nullable Object> row : rows) {
      json.writeStartObject();
      writeMembers(json, row);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  static void writeMembers(JsonGenerator json, Map<String, @Nullable Object> members)
      throws IOException {
    for (Map.Entry<String, @Nullable Object> member : members.entrySet()) {
      json.writeObjectField(member.getKey(), member.getValue());
    }
  }

  private void identity() throws IOException {
    json.writeStringField("rankgaugeVersion", run.origin().rankgaugeVersion());
    if (!run.origin().dlbVersion().isEmpty()) {
      json.writeStringField("dlbVersion", run.origin().dlbVersion());
      json.writeBooleanField("countsIdleWorkersTwice", run.origin().countsIdleWorkersTwice());
    }
    json.writeBooleanField("complete", run.complete());
    if (run.ending().isPresent()) {
      ending(run.ending().get());
    }
    json.writeStringField("program", run.program());
    json.writeStringField("cpu", run.origin().cpu());
    if (!run.origin().job().isEmpty()) {
      json.writeStringField("job", run.origin().job());
    }
    if (!run.origin().mayHaveProfile()) {
      json.writeBooleanField("profiled", false);
    }
    json.writeStringField("written", run.written());
    json.writeStringField("model", report.model().toString());
    json.writeFieldName("hosts");
    json.writeArray(run.hosts().toArray(String[]::new), 0, run.hosts().size());
    column("nodeOfRank", run.nodeOfRank().stream().mapToLong(node -> node).toArray());
  }

  private void ending(Ending ending) throws IOException {
    json.writeStringField("reason", ending.reason());
    if (ending.lastCalls().isEmpty()) {
      return;
    }
    json.writeArrayFieldStart("lastCall");
    for (Ending.LastCall call : ending.lastCalls()) {
      json.writeString(call.function().isEmpty() ? null : call.function());
    }
    json.writeEndArray();
    json.writeArrayFieldStart("inLastCall");
    for (Ending.LastCall call : ending.lastCalls()) {
      json.writeBoolean(call.inside());
    }
    json.writeEndArray();
  }

  private void diagnosis() throws IOException {
    writeRows(
        json,
        "findings",
        new Diagnosis(report).findings().stream().map(Columns::ofRecord).toList());
    writeRows(json, "warnings", Warning.about(report).stream().map(Columns::ofRecord).toList());
  }

  private void transfers() throws IOException {
    if (expectation.splits().isEmpty()) {
      return;
    }
    json.writeObjectFieldStart("expected");
    json.writeObjectField(
        "transferTime", Columns.whole(expectation.total(Transfers.Split::transfer)));
    json.writeObjectField(
        "waitingTime", Columns.whole(expectation.total(Transfers.Split::waiting)));
    writeRows(json, "calls", expectation.splits().stream().map(Columns::of).toList());
    json.writeEndObject();
  }

  private void regions() throws IOException {
    json.writeObjectFieldStart("regions");
    for (Map.Entry<String, RegionResult> entry : run.regions().entrySet()) {
      RegionResult region = entry.getValue();
      json.writeObjectFieldStart(entry.getKey());
      writeMembers(json, Columns.of(report.metricsOf(entry.getKey()), expectation));
      json.writeObjectFieldStart("ranks");
      RankTable ranks = region.ranks();
      column("rank", IntStream.range(0, ranks.rows()).mapToLong(ranks::rankAt).toArray());
      for (Map.Entry<String, long[]> column : ranks.columns().entrySet()) {
        column(column.getKey(), column.getValue());
      }
      json.writeEndObject();
      writeRows(json, "nodes", Columns.ofNodes(run, region));
      devices(region.devices());
      writeRows(json, "gpus", Columns.ofGpus(run, region));
      json.writeEndObject();
    }
    json.writeEndObject();
  }

  private void devices(List<DeviceUse> uses) throws IOException {
    if (uses.isEmpty()) {
      return;
    }
    json.writeObjectFieldStart("devices");
    column("rank", uses.stream().mapToLong(DeviceUse::rank).toArray());
    json.writeFieldName("uuid");
    json.writeArray(
        uses.stream().map(use -> use.uuid().toString()).toArray(String[]::new), 0, uses.size());
    column("gpuUsefulTime", uses.stream().mapToLong(DeviceUse::gpuUsefulTime).toArray());
    column(
        "gpuCommunicationTime", uses.stream().mapToLong(DeviceUse::gpuCommunicationTime).toArray());
    json.writeEndObject();
  }

  private void calls() throws IOException {
    json.writeObjectFieldStart("calls");
    for (Map.Entry<String, List<CallGroup>> function : run.calls().entrySet()) {
      json.writeObjectFieldStart(function.getKey());
      writeMembers(json, Columns.of(CallGroup.Sums.of(function.getValue())));
      writeRows(json, "groups", function.getValue().stream().map(Columns::of).toList());
      json.writeEndObject();
    }
    json.writeEndObject();
  }

  private void environment() throws IOException {
    if (run.environment().isKnown()) {
      json.writeObjectFieldStart("environment");
      EnvironmentJson.writeMembers(run.environment(), json);
      json.writeEndObject();
    }
  }

  private void column(String key, long[] values) throws IOException {
    json.writeFieldName(key);
    json.writeArray(values, 0, values.length);
  }
}
