package io.github.rankgauge.cli;

import io.github.rankgauge.cli.bench.BindingBenchmark;
import io.github.rankgauge.cli.bench.BufferBenchmark;
import io.github.rankgauge.cli.bench.OpenMpiJava;
import io.github.rankgauge.cli.bench.OverheadBenchmark;
import io.github.rankgauge.cli.bench.TeamBenchmark;
import io.github.rankgauge.measure.ByteSize;
import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.ThreadLevel;
import io.github.rankgauge.report.BenchmarkReport;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "bench",
    description = "Time Rankgauge beside C, interleaved in one process.",
    footer = {
      "%nExamples:",
      "  mpirun -np 2 rankgauge bench binding",
      "  rankgauge run -- mpirun -np 1 rankgauge bench overhead"
    },
    sortOptions = false)
final class BenchCommand implements Callable<Integer> {
  enum Benchmark {
    BINDING,
    BUFFERS,
    OVERHEAD,
    TEAM
  }

  /** Reads a message size. */
  static final class SizeParser implements ITypeConverter<Long> {
    private static final long LARGEST = 1L << 30;

    @Override
    public Long convert(String text) {
      try {
        long bytes = ByteSize.parse(text);
        if (bytes < 1 || bytes > LARGEST) {
          throw new TypeConversionException("'" + text + "' is not from 1 to 1G");
        }
        return bytes;
      } catch (IllegalArgumentException wrong) {
        throw new TypeConversionException(wrong.getMessage());
      }
    }
  }

  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "BENCHMARK",
      description =
          "binding: latency, bandwidth and allreduce. buffers: get and set. overhead: regions and the probe. team: an empty launch.")
  private Benchmark benchmark = Benchmark.BINDING;

  @Option(
      names = "--sizes",
      paramLabel = "SIZE",
      split = ",",
      defaultValue = "8,4K,64K,1M",
      converter = SizeParser.class,
      description = "The binding's message sizes. Default: ${DEFAULT-VALUE}.")
  private List<Long> sizes = new ArrayList<>();

  @Option(names = "--threads", paramLabel = "N", description = "The team's size. Default: 2.")
  private int threads = 2;

  @Mixin private Output output = new Output();

  private int exitCode = ExitCode.OK;

  @Override
  public Integer call() throws ReflectiveOperationException {
    output.refuseTalp();
    if (benchmark == Benchmark.TEAM) {
      if (threads < 1 || threads > 4096) {
        throw CommandException.wrongUsage("--threads is from 1 to 4096, not " + threads);
      }
      output.write(spec.commandLine(), out -> write(TeamBenchmark.run(threads), out));
      return ExitCode.OK;
    }
    if (benchmark == Benchmark.BUFFERS) {
      output.write(spec.commandLine(), out -> write(BufferBenchmark.run(), out));
      return ExitCode.OK;
    }
    boolean withTheirs = benchmark == Benchmark.BINDING && OpenMpiJava.isPresent();
    if (withTheirs) {
      OpenMpiJava.init();
    }
    Mpi.run(ThreadLevel.FUNNELED, mpi -> exitCode = measure(mpi.world()));
    if (withTheirs) {
      OpenMpiJava.finish();
    }
    return exitCode;
  }

  private int measure(Comm world) {
    Consumer<String> progress =
        message -> {
          if (world.rank() == 0) {
            Main.tell(spec.commandLine().getErr(), message);
          }
        };
    Optional<String> obstacle =
        benchmark == Benchmark.BINDING && world.size() < 2
            ? Optional.of("this needs two ranks: mpirun -np 2 rankgauge bench binding")
            : output.obstacle().filter(reason -> world.rank() == 0);
    if (world.allReduce(obstacle.isPresent() ? 1 : 0, Op.MAX) > 0) {
      obstacle.ifPresent(progress);
      return ExitCode.USAGE;
    }
    List<Comparison> results =
        benchmark == Benchmark.BINDING
            ? new BindingBenchmark(world, progress).run(sizes)
            : new OverheadBenchmark(world, progress).run();
    if (world.rank() == 0) {
      output.write(spec.commandLine(), out -> write(results, out));
    }
    return ExitCode.OK;
  }

  private void write(List<Comparison> results, Writer out) throws IOException {
    switch (output.format()) {
      case JSON -> BenchmarkReport.writeJson(results, out);
      case CSV -> BenchmarkReport.writeCsv(results, out);
      default -> BenchmarkReport.writeText(results, out);
    }
  }
}
