package io.github.rankgauge.report.export;

import com.fasterxml.jackson.core.JsonGenerator;
import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.analysis.FunctionTime;
import io.github.rankgauge.environment.EnvironmentJson;
import io.github.rankgauge.run.CallGroup;
import io.github.rankgauge.run.DeviceUse;
import io.github.rankgauge.run.Ending;
import io.github.rankgauge.run.RankTable;
import io.github.rankgauge.run.RegionResult;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.io.RunFile;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The run file, with all that is computed from it. It reads back as a run file. */
public final class JsonReport {
  private final Analysis analysis;
  private final Run run;
  private final JsonGenerator json;

  private JsonReport(Analysis analysis, JsonGenerator json) {
    this.analysis = analysis;
    this.run = analysis.run();
    this.json = json;
  }

  /** Writes the whole document. */
  public static void write(Analysis analysis, Writer out) throws IOException {
    try (JsonGenerator json = RunFile.FORMAT.begin(out)) {
      JsonReport document = new JsonReport(analysis, json);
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
    if (!run.origin().mayHaveStacks()) {
      json.writeBooleanField("profiled", false);
    }
    json.writeStringField("written", run.written());
    json.writeStringField("model", analysis.metrics().model().toString());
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
    writeRows(json, "findings", analysis.findings().stream().map(Columns::ofRecord).toList());
    writeRows(json, "warnings", analysis.warnings().stream().map(Columns::ofRecord).toList());
  }

  private void transfers() throws IOException {
    if (analysis.transfers().isEmpty()) {
      return;
    }
    json.writeObjectFieldStart("expected");
    json.writeObjectField(
        "transferTime", Columns.whole(analysis.sumOfTransfers(FunctionTime::transfer)));
    json.writeObjectField(
        "waitingTime", Columns.whole(analysis.sumOfTransfers(FunctionTime::waiting)));
    writeRows(json, "calls", analysis.transfers().stream().map(Columns::of).toList());
    json.writeEndObject();
  }

  private void regions() throws IOException {
    json.writeObjectFieldStart("regions");
    for (Map.Entry<String, RegionResult> entry : run.regions().entrySet()) {
      RegionResult region = entry.getValue();
      json.writeObjectFieldStart(entry.getKey());
      writeMembers(json, Columns.of(analysis.region(entry.getKey()), analysis));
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
