package io.github.rankgauge.report.export;

import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.run.RankTable;
import io.github.rankgauge.run.RegionResult;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.io.TalpFile;
import io.github.rankgauge.storage.Fields;
import io.github.rankgauge.storage.JsonFile;
import java.io.IOException;
import java.io.Writer;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.IntStream;

/** A run as TALP would have written it, for the dashboard TALP-Pages. See docs/files.md. */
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
    // Every release of TALP-Pages reads 3.5, which has no GPUs, and none reads more than 3.6.
    String version =
        run.origin().countsIdleWorkersTwice() ? "3.6.2" : global.usesGpus() ? "3.6.0" : "3.5.0";
    Fields resources =
        Fields.of("numCpus", global.numCpus())
            .with("numNodes", global.numNodes())
            .with("numMpiRanks", run.nodeOfRank().size())
            .with("numGpus", global.numGpus());
    Fields regions = new Fields();
    analysis.regions().forEach(name -> regions.put(name, fieldsOf(analysis.region(name), run)));
    JsonFile.write(
        out,
        Fields.of("dlbVersion", version + "+rankgauge")
            // TALP's timestamps have no zone, and TALP-Pages cannot sort a mix of both kinds.
            .with("timestamp", run.written().replaceFirst("Z$", ""))
            .with("resources", resources)
            .with("Application", regions));
  }

  private static Fields fieldsOf(Metrics own, Run run) {
    RegionResult region = TalpAccounting.of(run, run.region(own.region()));
    Totals t = region.totals();
    Metrics metrics = new Metrics(own.region(), t, own.model(), own.transferTime());
    Fields keys = new Fields();
    // TALP prints 0 for what has no value.
    Columns.of(metrics)
        .forEach(
            (key, value) -> keys.put(SPELLINGS.getOrDefault(key, key), value == null ? 0 : value));
    keys.remove("idleTime");
    keys.remove("pollingTime");
    keys.put("mpiTime", Columns.whole(t.mpiTime() + t.idleTime()));
    if (run.origin().countsIdleWorkersTwice()) {
      keys.remove("mpiWorkerIdleTime");
    }
    double cpus = (double) Math.max(t.numCpus(), 1);
    keys.put("usefulNormdApp", Columns.whole(t.usefulTime() / cpus));
    keys.put("mpiNormdApp", Columns.whole((t.mpiTime() + t.idleTime()) / cpus));
    keys.put("mpiNormdOfMaxUseful", Columns.whole(mpiOfMostUseful(region)));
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
