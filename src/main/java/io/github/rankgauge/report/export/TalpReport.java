package io.github.rankgauge.report.export;

import com.fasterxml.jackson.core.JsonGenerator;
import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.run.RankTable;
import io.github.rankgauge.run.RegionResult;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.io.TalpFile;
import io.github.rankgauge.storage.JsonFile;
import java.io.IOException;
import java.io.Writer;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A run as TALP would have written it, for the dashboard TALP-Pages. See docs/talp.md. */
public final class TalpReport {
  private static final Map<String, String> SPELLINGS =
      Map.of(
          "ompOutsideParallelTime",
          TalpFile.OUTSIDE,
          "ompCoverageEfficiency",
          "ompSerializationEfficiency");

  private TalpReport() {}

  /** Writes all regions. */
  public static void write(Analysis analysis, Writer out) throws IOException {
    Run run = analysis.run();
    Totals global = run.region(Run.GLOBAL).totals();
    try (JsonGenerator json = JsonFile.begin(out)) {
      // Every release of TALP-Pages reads 3.5, which has no GPUs, and none reads more than 3.6.
      String version =
          run.origin().countsIdleWorkersTwice() ? "3.6.2" : global.usesGpus() ? "3.6.0" : "3.5.0";
      json.writeStringField("dlbVersion", version + "+rankgauge");
      // It cannot sort times with a zone among TALP's, which have none.
      json.writeStringField("timestamp", run.written().replaceFirst("Z$", ""));
      json.writeObjectFieldStart("resources");
      json.writeNumberField("numCpus", global.numCpus());
      json.writeNumberField("numNodes", global.numNodes());
      json.writeNumberField("numMpiRanks", run.nodeOfRank().size());
      json.writeNumberField("numGpus", global.numGpus());
      json.writeEndObject();
      json.writeObjectFieldStart("Application");
      for (String name : run.regions().keySet()) {
        json.writeObjectFieldStart(name);
        JsonReport.writeMembers(json, keysOf(analysis.region(name), run));
        json.writeEndObject();
      }
      json.writeEndObject();
    }
    out.write('\n');
  }

  private static Map<String, @Nullable Object> keysOf(Metrics metrics, Run run) {
    Totals t = metrics.totals();
    Map<String, @Nullable Object> keys = new LinkedHashMap<>();
    // TALP prints 0 for what has no value.
    Columns.of(metrics)
        .forEach(
            (key, value) -> keys.put(SPELLINGS.getOrDefault(key, key), value == null ? 0 : value));
    keys.remove("idleTime");
    keys.put("mpiTime", Columns.whole(t.mpiTime() + t.idleTime()));
    if (run.origin().countsIdleWorkersTwice()) {
      keys.remove("mpiWorkerIdleTime");
    }
    double cpus = (double) Math.max(t.numCpus(), 1);
    keys.put("usefulNormdApp", Columns.whole(t.usefulTime() / cpus));
    keys.put("mpiNormdApp", Columns.whole((t.mpiTime() + t.idleTime()) / cpus));
    keys.put("mpiNormdOfMaxUseful", Columns.whole(mpiOfMostUseful(run.region(metrics.region()))));
    return keys;
  }

  private static double mpiOfMostUseful(RegionResult region) {
    RankTable ranks = region.ranks();
    long[] cpus = ranks.column("numCpus");
    long[] useful = ranks.column("usefulTime");
    return IntStream.range(0, ranks.rows())
        .boxed()
        .max(Comparator.comparingDouble(row -> (double) useful[row] / (double) cpus[row]))
        .map(row -> region.summaryAt(row).waitingTime() / (double) cpus[row])
        .orElse(region.totals().minMpiNormdProc());
  }
}
