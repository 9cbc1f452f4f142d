package io.github.rankgauge.cli;

import io.github.rankgauge.analysis.Growth;
import io.github.rankgauge.analysis.RunComparison;
import io.github.rankgauge.metrics.internal.Scaling;
import io.github.rankgauge.report.export.ComparisonExport;
import io.github.rankgauge.report.html.ComparisonPage;
import io.github.rankgauge.report.text.ComparisonText;
import io.github.rankgauge.run.io.ProfileOfRun;
import io.github.rankgauge.run.io.RunFile;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "compare",
    description =
        "Show how runs scale, and what changed between runs of equal size: as text, json, csv or html.",
    sortOptions = false)
final class CompareCommand extends Subcommand {

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE|DIR",
      description =
          "Runs of Rankgauge or of TALP. The first with the fewest CPUs is the reference.")
  private List<Path> inputs = new ArrayList<>();

  @Option(
      names = "--scaling",
      paramLabel = "KIND",
      description = "strong or weak. By default it is told from how the work grows.")
  private @Nullable Scaling scaling;

  @Mixin private View view = new View();

  @Mixin
  private Output output =
      new Output(Output.Format.TEXT, Output.Format.JSON, Output.Format.CSV, Output.Format.HTML);

  @Override
  public Integer call() throws IOException {
    List<RunComparison.Entry> runs = new ArrayList<>();
    for (Path input : inputs) {
      runs.add(new RunComparison.Entry(input.toString(), RunFile.read(input)));
      output.protect(RunFile.locate(input));
      output.protect(ProfileOfRun.beside(input));
    }
    RunComparison comparison = new RunComparison(runs, view.model(), Optional.ofNullable(scaling));
    String region =
        view.regionAmong(comparison.regions(), "not every run has the region '%s'; all have %s");
    output.write(out -> write(comparison, region, out));
    return ExitCode.OK;
  }

  private void write(RunComparison comparison, String region, Writer out) throws IOException {
    switch (output.format()) {
      case JSON -> ComparisonExport.writeJson(comparison, region, out);
      case HTML -> ComparisonPage.write(comparison, region, growthOf(comparison, region), out);
      case CSV -> {
        comparison.notes().forEach(this::tell);
        ComparisonExport.writeCsv(comparison, region, out);
      }
      default -> out.write(ComparisonText.of(comparison, region, growthOf(comparison, region)));
    }
  }

  private Growth growthOf(RunComparison comparison, String region) {
    return Growth.of(
        comparison,
        region,
        entry -> ProfileOfRun.read(Path.of(entry.file()), entry.run(), this::warn));
  }
}
