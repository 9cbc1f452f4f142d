package io.github.rankgauge.cli;

import io.github.rankgauge.cli.BenchCommand.Benchmark;
import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.machine.Survey;
import io.github.rankgauge.report.export.BenchmarkExport;
import io.github.rankgauge.report.html.BenchPage;
import io.github.rankgauge.report.text.BenchmarkReport;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import picocli.CommandLine;

/** The part of {@code bench} that makes a machine model. */
record TableBench(Survey survey, int rank, int ranks, Consumer<String> progress) {

  /**
   * Makes those tables, or all. If one fails, the earlier ones are still written, but over no file.
   */
  void run(List<Benchmark> named, Output output, CommandLine command) {
    survey.progress(progress);
    CommandException failure = null;
    Output.Format format = output.formatOr(Output.Format.JSON);
    try (FinishedTables finished = new FinishedTables(output, progress)) {
      survey.afterEachTable(
          model -> {
            if (rank == 0) {
              finished.keep(out -> write(model, format, out));
            }
          });
      if (named.isEmpty()) {
        survey.all();
      }
      named.stream().distinct().forEach(this::make);
    } catch (IllegalArgumentException refused) {
      failure = CommandException.wrongUsage(String.valueOf(refused.getMessage()));
    } catch (IllegalStateException failed) {
      failure = CommandException.failed(String.valueOf(failed.getMessage()));
    }
    MachineModel model = survey.model();
    if (rank == 0 && !model.tables().isEmpty()) {
      if (failure != null) {
        output.spareExistingFile();
      }
      output.write(out -> write(model, format, out));
      output.file().ifPresent(file -> command.getErr().println(model));
    }
    if (failure != null) {
      throw failure;
    }
  }

  private void make(Benchmark table) {
    if (ranks < 2
        && Set.of(Benchmark.PINGPONG, Benchmark.HALO, Benchmark.LIBRARY).contains(table)) {
      progress.accept(
          "skipping " + table + ", which needs two ranks: mpirun -np 2 rankgauge bench " + table);
      return;
    }
    switch (table) {
      case STREAM -> survey.stream();
      case LAUNCH -> survey.launch();
      case DEVICE -> survey.onDevice().all().onHost();
      case PINGPONG -> survey.pingPong();
      case HALO -> survey.halo();
      default -> survey.collectives();
    }
  }

  private static void write(MachineModel model, Output.Format format, Writer out)
      throws IOException {
    switch (format) {
      case JSON -> model.writeJson(out);
      case HTML -> BenchPage.write(model, out);
      case CSV -> BenchmarkExport.writeCsv(model, out);
      default -> BenchmarkReport.writeText(model, out);
    }
  }
}
