package io.github.rankgauge.report.export;

import io.github.rankgauge.analysis.Change;
import io.github.rankgauge.analysis.RunComparison;
import io.github.rankgauge.metrics.internal.Scaling;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.storage.Fields;
import io.github.rankgauge.storage.FileFormat;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.stream.IntStream;

/** Compared runs as JSON and CSV. */
public final class ComparisonExport {
  private static final FileFormat FORMAT = new FileFormat("rankgauge-comparison", 1);

  private ComparisonExport() {}

  /** Every run and shared region, and what changed in one region. */
  public static void writeJson(RunComparison comparison, String region, Writer out)
      throws IOException {
    IntStream runs = IntStream.range(0, comparison.entries().size());
    FORMAT.write(
        out,
        Fields.of("model", comparison.model().toString())
            .with("scaling", comparison.scalingName())
            .with("scalingAssumed", comparison.scalingIsAssumed())
            .with("notes", comparison.notes())
            .with("runs", runs.mapToObj(run -> fieldsOf(comparison, run)).iterator())
            .with(
                "changes",
                comparison.changes(region).stream().map(ComparisonExport::fieldsOf).toList()));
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

  private static Fields row(RunComparison comparison, int run, String region) {
    return Fields.of("region", region)
        .with("file", comparison.entries().get(run).file())
        .with(factorsOf(comparison, run, region));
  }

  private static Fields fieldsOf(RunComparison comparison, int run) {
    RunComparison.Entry entry = comparison.entries().get(run);
    Fields regions = new Fields();
    comparison.regions().forEach(name -> regions.put(name, factorsOf(comparison, run, name)));
    return Fields.of("file", entry.file())
        .with("program", entry.run().program())
        .with("complete", entry.run().complete())
        .with("numCpus", entry.global().numCpus())
        .with("regions", regions);
  }

  private static Fields fieldsOf(Change change) {
    return Fields.of("from", change.from())
        .with("to", change.to())
        .with("region", change.region())
        .with("elapsedTime", Columns.whole(change.elapsed().growth()))
        .with("parts", change.parts().stream().map(ComparisonExport::fieldsOf).toList())
        .with("calls", change.functions().stream().map(ComparisonExport::fieldsOf).toList());
  }

  private static Fields fieldsOf(Change.Part part) {
    return Fields.of("id", part.id())
        .with("before", Columns.whole(part.before()))
        .with("after", Columns.whole(part.after()));
  }

  private static Fields factorsOf(RunComparison comparison, int run, String region) {
    Fields keys = new Fields();
    for (Scaling.Factor factor : Scaling.Factor.values()) {
      keys.put(factor.key(), Columns.orNull(comparison.factor(factor, run, region)));
    }
    return keys.with(Columns.of(comparison.metrics(run, region)));
  }
}
