package io.github.rankgauge.cli;

import io.github.rankgauge.bench.BufferBenchmark;
import io.github.rankgauge.bench.OpenMpiJava;
import io.github.rankgauge.bench.TeamBenchmark;
import io.github.rankgauge.machine.MachineModel;
import io.github.rankgauge.machine.Survey;
import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.internal.Startup;
import io.github.rankgauge.report.export.BenchmarkExport;
import io.github.rankgauge.report.html.BenchPage;
import io.github.rankgauge.report.text.BenchmarkReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "bench",
    description =
        "Measure what this machine can deliver, or time Rankgauge beside C: as text, json, csv or html.",
    footer = {
      "%nExamples:",
      "  mpirun -np 2 rankgauge bench -o machine.json",
      "  rankgauge bench stream --threads 2 --sizes 16K,256M",
      "  mpirun -np 2 rankgauge bench binding"
    },
    sortOptions = false)
final class BenchCommand extends ParallelCommand {

  enum Benchmark {
    STREAM,
    LAUNCH,
    PINGPONG,
    HALO,
    LIBRARY,
    DEVICE,
    BINDING,
    COLLECTIVES,
    BUFFERS,
    OVERHEAD,
    TEAM,
    CUDA;

    boolean isTable() {
      return compareTo(BINDING) < 0;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Parameters(
      paramLabel = "BENCHMARK",
      description = {
        "Tables of the machine, by default all: stream, launch, pingpong, halo, library (MPI's collectives), device (a GPU's).",
        "Or one of Rankgauge beside C: binding, collectives, buffers, overhead, team, cuda."
      })
  private List<Benchmark> benchmarks = new ArrayList<>();

  @Option(
      names = "--sizes",
      paramLabel = "SIZE",
      split = ",",
      converter = SizeParser.class,
      description = "Such as 8,4K,1M. Default: powers of two, until the caches are left behind.")
  private List<Long> sizes = new ArrayList<>();

  @Option(
      names = "--up-to",
      paramLabel = "SIZE",
      converter = SizeParser.class,
      description = "The largest of those powers of two.")
  private @Nullable Long upTo;

  @Option(
      names = "--repetitions",
      paramLabel = "N",
      description = "The timed batches of a table's point. Default: 21, or fewer if it is slow.")
  private @Nullable Integer repetitions;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Each rank's threads. Default: its share of the cores; for team, 2.")
  private @Nullable Integer threads;

  @Mixin
  private Output output =
      new Output(Output.Format.TEXT, Output.Format.JSON, Output.Format.CSV, Output.Format.HTML);

  @Override
  public Integer call() throws ReflectiveOperationException {
    if (is(Benchmark.TEAM) || is(Benchmark.BUFFERS)) {
      refuseOptions();
      print(
          is(Benchmark.TEAM)
              ? TeamBenchmark.run(threads == null ? 2 : threads)
              : BufferBenchmark.run());
      return ExitCode.OK;
    } else if (makesTables()) {
      return makeTables();
    }
    if (is(Benchmark.COLLECTIVES)) {
      leaveMpiAsInC();
    }
    boolean withTheirs = is(Benchmark.BINDING) && OpenMpiJava.isPresent();
    if (withTheirs) {
      OpenMpiJava.init();
    }
    int exitCode = runOnRanks();
    if (withTheirs) {
      OpenMpiJava.finish();
    }
    return exitCode;
  }

  @Override
  Optional<String> usageError(Comm world) {
    return (makesTables() ? Optional.<String>empty() : besideC().usageErrorOn(world.size()))
        .or(this::wrongOption)
        .or(() -> output.obstacle().filter(reason -> world.rank() == 0));
  }

  @Override
  void work(Comm world) {
    Consumer<String> progress = progress(world.rank());
    if (makesTables()) {
      makeTables(MachineModel.on(world), world.rank(), world.size());
      return;
    }
    List<Comparison> results = besideC().runOn(world, progress);
    if (world.rank() == 0) {
      print(results);
    }
  }

  private ComparisonBench besideC() {
    return new ComparisonBench(benchmarks.get(0), sizes);
  }

  private int makeTables() {
    leaveMpiAsInC();
    try {
      return runOnRanks();
    } catch (MpiException missing) {
      if (Startup.isOneOfSeveral()) {
        throw missing;
      }
      refuseOptions();
      progress(0).accept("measuring without MPI. " + missing.getMessage());
      makeTables(MachineModel.local(), 0, 1);
      return ExitCode.OK;
    }
  }

  private void makeTables(Survey survey, int rank, int ranks) {
    survey.sizes(sizes.stream().mapToLong(size -> size).toArray());
    Optional.ofNullable(upTo).ifPresent(survey::upTo);
    Optional.ofNullable(repetitions).ifPresent(survey::repetitions);
    Optional.ofNullable(threads).ifPresent(survey::threads);
    new TableBench(survey, rank, ranks, progress(rank)).run(benchmarks, output, spec.commandLine());
  }

  private void refuseOptions() {
    Optional<String> usageError = wrongOption().or(output::obstacle);
    if (usageError.isPresent()) {
      throw CommandException.wrongUsage(usageError.get());
    }
  }

  private Optional<String> wrongOption() {
    String wrong = null;
    if (upTo != null && !sizes.isEmpty()) {
      wrong = "give --sizes or --up-to, not both";
    } else if (threads != null && (threads < 1 || threads > 4096)) {
      wrong = "--threads is from 1 to 4096, not " + threads;
    } else if (makesTables()) {
      return Optional.empty();
    } else if (benchmarks.size() > 1) {
      wrong = "only tables can be named together";
    } else if (upTo != null || repetitions != null) {
      wrong = "--up-to and --repetitions are for tables, not for " + benchmarks.get(0);
    } else if (sizes.stream().anyMatch(size -> size < 1 || size > ComparisonBench.LARGEST)) {
      wrong = "a size for " + benchmarks.get(0) + " is from 1 to 1G";
    }
    return Optional.ofNullable(wrong);
  }

  private boolean makesTables() {
    return benchmarks.stream().allMatch(Benchmark::isTable);
  }

  private boolean is(Benchmark benchmark) {
    return benchmarks.equals(List.of(benchmark));
  }

  private void print(List<Comparison> results) {
    output.write(
        out -> {
          switch (output.format()) {
            case JSON -> BenchmarkExport.writeJson(results, out);
            case HTML -> BenchPage.write(results, out);
            case CSV -> BenchmarkExport.writeCsv(results, out);
            default -> BenchmarkReport.writeText(results, out);
          }
        });
  }
}
