package io.github.rankgauge.cli;

import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.report.Table;
import io.github.rankgauge.report.export.CsvReport;
import io.github.rankgauge.report.export.JsonReport;
import io.github.rankgauge.report.export.TalpReport;
import io.github.rankgauge.report.export.TraceReport;
import io.github.rankgauge.report.html.RunPage;
import io.github.rankgauge.report.text.TextReport;
import io.github.rankgauge.report.text.TextTable;
import io.github.rankgauge.run.Run;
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
    name = "report",
    description = "Show the efficiency of a recorded run, as text, json, csv, html, talp or trace.",
    sortOptions = false)
final class ReportCommand extends Subcommand {

  @Parameters(
      paramLabel = "FILE|DIR",
      description = "A run of Rankgauge or of TALP, or the folder of a job.")
  private Path input = Path.of("");

  @Mixin
  private Output output =
      new Output(
          Output.Format.TEXT,
          Output.Format.JSON,
          Output.Format.CSV,
          Output.Format.HTML,
          Output.Format.TALP,
          Output.Format.TRACE);

  @Mixin private View view = new View();

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description =
          "One table, as text or CSV: regions (the default of CSV), calls, ranks, nodes, gpus, waits, messages, files or expected.")
  private @Nullable Table table;

  @Option(
      names = "--machine",
      paramLabel = "FILE",
      description =
          "A model from rankgauge bench. It tells what the machine needs for each MPI function.")
  private @Nullable Path machineFile;

  @Option(
      names = "--fail-below",
      paramLabel = "METRIC=VALUE",
      converter = Threshold.Parser.class,
      description = "Exit with 1 if a metric is lower, as in parallelEfficiency=0.8. Repeatable.")
  private List<Threshold> thresholds = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    if (table != null
        && output.format() != Output.Format.CSV
        && output.format() != Output.Format.TEXT) {
      throw CommandException.wrongUsage("--table needs --format text or csv");
    }
    if (table == Table.EXPECTED && machineFile == null) {
      throw CommandException.wrongUsage("--table expected needs --machine");
    }
    Run run = RunFile.read(input);
    String region =
        view.regionAmong(run.regions().keySet(), "the run has no region '%s'; it has %s");
    if ((table == Table.RANKS || table == Table.NODES) && run.region(region).ranks().rows() == 0) {
      throw CommandException.wrongUsage(input + " lists no ranks in the region '" + region + "'");
    }
    output.protect(RunFile.locate(input));
    if (output.format() == Output.Format.TALP && !run.complete()) {
      warn("the job did not end normally, which TALP's format cannot say");
    }
    Analysis analysis = Analysis.of(run, view.model(), region, machine(), profileOf(run));
    if (output.format() == Output.Format.TRACE && analysis.timeline().isEmpty()) {
      throw CommandException.failed(
          input + " has no timeline: that takes state samples of every rank, on aligned clocks");
    }
    if (output.format() == Output.Format.CSV || table != null) {
      analysis.machineWarnings().forEach(warning -> warn(warning.message()));
    }
    output.write(out -> write(analysis, out));
    List<String> violations =
        thresholds.stream()
            .flatMap(threshold -> threshold.violationIn(analysis.metrics()).stream())
            .toList();
    violations.forEach(this::tell);
    return violations.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  /** Only the formats that have findings need it. */
  private Optional<Profile> profileOf(Run run) throws IOException {
    output.protect(ProfileOfRun.beside(input));
    boolean needed =
        table == null
            && List.of(Output.Format.TEXT, Output.Format.JSON, Output.Format.HTML)
                .contains(output.format());
    return needed ? ProfileOfRun.read(input, run, this::warn) : Optional.empty();
  }

  private Optional<MachineModel> machine() throws IOException {
    if (machineFile == null) {
      return Optional.empty();
    }
    output.protect(machineFile);
    return Optional.of(MachineModel.load(machineFile));
  }

  private void write(Analysis analysis, Writer out) throws IOException {
    switch (output.format()) {
      case JSON -> JsonReport.write(analysis, out);
      case HTML -> RunPage.write(analysis, out);
      case TALP -> TalpReport.write(analysis, out);
      case CSV -> CsvReport.write(analysis, table == null ? Table.REGIONS : table, out);
      case TRACE -> TraceReport.write(analysis.run(), analysis.timeline().orElseThrow(), out);
      default -> {
        if (table == null) {
          out.write(TextReport.of(analysis));
        } else {
          TextTable.write(analysis, table, out);
        }
      }
    }
  }
}
