package io.github.rankgauge.cli;

import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.machine.Survey;
import io.github.rankgauge.report.export.BenchmarkExport;
import io.github.rankgauge.report.html.BenchPage;
import io.github.rankgauge.report.text.BenchmarkReport;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine;

/** The part of {@code bench} that makes a machine model. */
final class TableBench {
  private final Survey survey;
  private final int rank;
  private final int ranks;
  private final Consumer<String> progress;

  TableBench(Survey survey, int rank, int ranks, Consumer<String> progress) {
    this.survey = survey.progress(progress);
    this.rank = rank;
    this.ranks = ranks;
    this.progress = progress;
  }

  /**
   * Makes those tables, or all. If one fails, the earlier ones are still written, but over no file.
   */
  void run(List<BenchCommand.Benchmark> named, Output output, CommandLine command) {
    CommandException failure = null;
    try {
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
      Output.Format format = output.formatOr(Output.Format.JSON);
      if (failure != null) {
        output.spareExistingFile(command);
      }
      output.write(command, out -> write(model, format, out));
      output.file().ifPresent(file -> command.getErr().println(model));
    }
    if (failure != null) {
      throw failure;
    }
  }

  private void make(BenchCommand.Benchmark table) {
    switch (table) {
      case STREAM -> survey.stream();
      case LAUNCH -> survey.launch();
      case DEVICE -> survey.onDevice().all().onHost();
      default -> makeOfMessages(table);
    }
  }

  private void makeOfMessages(BenchCommand.Benchmark table) {
    if (ranks < 2) {
      progress.accept(
          "skipping " + table + ", which needs two ranks: mpirun -np 2 rankgauge bench " + table);
      return;
    }
    switch (table) {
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
