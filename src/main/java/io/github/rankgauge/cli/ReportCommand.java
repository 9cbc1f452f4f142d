package io.github.rankgauge.cli;

import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.monitor.internal.Run;
import io.github.rankgauge.monitor.internal.RunFile;
import io.github.rankgauge.report.CsvReport;
import io.github.rankgauge.report.JsonReport;
import io.github.rankgauge.report.Report;
import io.github.rankgauge.report.TextReport;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "report",
    description = "Show the efficiency of a recorded run.",
    sortOptions = false)
final class ReportCommand implements Callable<Integer> {
  private static final int REGIONS_LISTED = 10;

  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "FILE|DIR", description = "A run file, or the folder that has run.json.")
  private Path input = Path.of("");

  @Mixin private Output output = new Output();

  @Option(
      names = "--model",
      paramLabel = "MODEL",
      description = "hybrid-v2 (the default), hybrid-v1 or mpi.")
  private Model model = Model.HYBRID_V2;

  @Option(
      names = "--region",
      paramLabel = "NAME",
      description = "Show and check this region, not the whole run.")
  private String region = Run.GLOBAL;

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description = "The rows of the CSV: regions (the default), calls, ranks or nodes.")
  private CsvReport.@Nullable Table table;

  @Option(
      names = "--fail-below",
      paramLabel = "METRIC=VALUE",
      converter = Threshold.Parser.class,
      description = "Exit with 1 if a metric is lower, as in parallelEfficiency=0.8. Repeatable.")
  private List<Threshold> thresholds = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    if (table != null && output.format() != Output.Format.CSV) {
      throw CommandException.wrongUsage("--table needs --format csv");
    }
    Run run = RunFile.read(input);
    if (!run.regions().containsKey(region)) {
      throw CommandException.wrongUsage(
          "the run has no region '" + region + "'; it has " + someRegionsOf(run));
    }
    Path target = output.file().filter(Files::exists).orElse(null);
    if (target != null && Files.isSameFile(target, RunFile.locate(input))) {
      throw CommandException.wrongUsage("the output " + target + " is the run file itself");
    }
    Report report = new Report(run, model, region);
    output.write(spec.commandLine(), out -> write(report, out));
    List<String> violations =
        thresholds.stream()
            .flatMap(threshold -> threshold.violationIn(report.metrics()).stream())
            .toList();
    violations.forEach(violation -> Main.tell(spec.commandLine().getErr(), violation));
    return violations.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private void write(Report report, Writer out) throws IOException {
    switch (output.format()) {
      case TEXT -> out.write(TextReport.of(report));
      case JSON -> JsonReport.write(report, out);
      case CSV -> CsvReport.write(report, table == null ? CsvReport.Table.REGIONS : table, out);
    }
  }

  private static String someRegionsOf(Run run) {
    String more = run.regions().size() > REGIONS_LISTED ? " and more" : "";
    return run.regions().keySet().stream()
        .limit(REGIONS_LISTED)
        .collect(Collectors.joining(", ", "", more));
  }
}
