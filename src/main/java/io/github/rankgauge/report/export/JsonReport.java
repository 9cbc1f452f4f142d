package io.github.rankgauge.report.export;

import com.fasterxml.jackson.core.JsonGenerator;
import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.analysis.FunctionTime;
import io.github.rankgauge.analysis.Timeline;
import io.github.rankgauge.environment.EnvironmentJson;
import io.github.rankgauge.run.CallGroup;
import io.github.rankgauge.run.CallSums;
import io.github.rankgauge.run.DeviceSummary;
import io.github.rankgauge.run.DeviceUse;
import io.github.rankgauge.run.Ending;
import io.github.rankgauge.run.RegionResult;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.io.RunFile;
import io.github.rankgauge.storage.Fields;
import io.github.rankgauge.storage.JsonFile;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.stream.IntStream;

/** The run file, with all that is computed from it. It reads back as a run file. */
public final class JsonReport {
  private JsonReport() {}

  /** Writes the document a region at a time, since a run may be large. */
  public static void write(Analysis analysis, Writer out) throws IOException {
    Run run = analysis.run();
    try (JsonGenerator json = RunFile.FORMAT.begin(out)) {
      JsonFile.writeMembers(json, header(analysis).with(diagnosis(analysis)));
      json.writeObjectFieldStart("regions");
      for (String name : run.regions().keySet()) {
        JsonFile.writeMembers(json, Fields.of(name, region(analysis, name)));
      }
      json.writeEndObject();
      json.writeObjectFieldStart("calls");
      for (var function : run.calls().entrySet()) {
        JsonFile.writeMembers(json, Fields.of(function.getKey(), calls(function.getValue())));
      }
      json.writeEndObject();
      if (run.environment().isKnown()) {
        JsonFile.writeMembers(
            json, Fields.of("environment", EnvironmentJson.fieldsOf(run.environment())));
      }
      JsonFile.writeMembers(
          json, Fields.of("messages", run.traffic().stream().map(Columns::of).iterator()));
      JsonFile.writeMembers(
          json,
          Fields.of(
              "files",
              run.files().stream()
                  .map(file -> Columns.of(file, run.nodeOfRank().size()))
                  .toList()));
      if (run.memory().ranks().length > 0) {
        JsonFile.writeMembers(
            json,
            Fields.of(
                "memory",
                Fields.of("rank", run.memory().ranks()).with("peaks", run.memory().peaks())));
      }
      if (!run.states().ranks().isEmpty()) {
        JsonFile.writeMembers(json, Fields.of("states", StatesJson.fieldsOf(run.states())));
      }
    }
    out.write('\n');
  }

  private static Fields header(Analysis analysis) {
    Run run = analysis.run();
    Run.Origin origin = run.origin();
    Fields header = Fields.of("rankgaugeVersion", origin.rankgaugeVersion());
    if (!origin.dlbVersion().isEmpty()) {
      header.put("dlbVersion", origin.dlbVersion());
      header.put("countsIdleWorkersTwice", origin.countsIdleWorkersTwice());
    }
    header.put("complete", run.complete());
    run.ending().ifPresent(ending -> header.put("reason", ending.reason()));
    run.ending()
        .flatMap(Ending::killedForMemory)
        .ifPresent(rank -> header.put("killedForMemory", rank));
    run.hang().ifPresent(hang -> header.put("hang", hang));
    List<Ending.LastCall> last = run.ending().map(Ending::lastCalls).orElse(List.of());
    if (!last.isEmpty()) {
      header.put(
          "lastCall",
          last.stream().map(call -> call.function().isEmpty() ? null : call.function()).toList());
      header.put("inLastCall", last.stream().map(Ending.LastCall::inside).toList());
    }
    header.with("program", run.program()).with("cpu", origin.cpu());
    if (!origin.job().isEmpty()) {
      header.put("job", origin.job());
    }
    if (!origin.mayHaveStacks()) {
      header.put("profiled", false);
    }
    header.with("written", run.written()).with("model", analysis.metrics().model().toString());
    return header.with("hosts", run.hosts()).with("nodeOfRank", run.nodeOfRank());
  }

  private static Fields diagnosis(Analysis analysis) {
    Fields all =
        Fields.of("findings", analysis.findings().stream().map(Columns::of).toList())
            .with("warnings", analysis.warnings())
            .with("waits", analysis.waits().stream().map(Columns::of).toList())
            .with("clockError", analysis.timeline().map(Timeline::clockError).orElse(null))
            .with("overhead", analysis.overhead().stream().boxed().findAny().orElse(null));
    if (!analysis.transfers().isEmpty()) {
      all.put(
          "expected",
          Fields.of("transferTime", Columns.whole(analysis.sumOfTransfers(FunctionTime::transfer)))
              .with("waitingTime", Columns.whole(analysis.sumOfTransfers(FunctionTime::waiting)))
              .with("calls", analysis.transfers().stream().map(Columns::of).toList()));
    }
    return all;
  }

  private static Fields region(Analysis analysis, String name) {
    RegionResult region = analysis.run().region(name);
    int[] ranks = IntStream.range(0, region.ranks().rows()).map(region.ranks()::rankAt).toArray();
    Fields fields = Columns.of(analysis.region(name), analysis);
    fields.put("ranks", Fields.of("rank", ranks).with(region.ranks().columns()));
    fields.put("nodes", Columns.ofNodes(analysis.run(), region));
    if (!region.devices().isEmpty()) {
      fields.put("devices", devices(region.devices()));
    }
    return fields.with("gpus", DeviceSummary.of(analysis.run(), region));
  }

  private static Fields devices(List<DeviceUse> uses) {
    return Fields.of("rank", uses.stream().map(DeviceUse::rank).toList())
        .with("uuid", uses.stream().map(DeviceUse::uuid).toList())
        .with("gpuUsefulTime", uses.stream().map(DeviceUse::gpuUsefulTime).toList())
        .with("gpuCommunicationTime", uses.stream().map(DeviceUse::gpuCommunicationTime).toList());
  }

  private static Fields calls(List<CallGroup> groups) {
    return Columns.of(CallSums.of(groups))
        .with("groups", groups.stream().map(Columns::of).toList());
  }
}
