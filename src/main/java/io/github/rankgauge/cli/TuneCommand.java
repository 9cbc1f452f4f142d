package io.github.rankgauge.cli;

import io.github.rankgauge.internal.IoErrors;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.tune.OpenMpiTuned;
import io.github.rankgauge.tune.Options;
import io.github.rankgauge.tune.Tuner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "tune",
    description = "Find the best algorithm for each collective and size, and write rules.",
    footer = {
      "%nExamples:",
      "  mpirun -np 8 rankgauge tune --rules ompi.rules",
      "  mpirun -np 8 rankgauge tune --from results/run.json"
    },
    sortOptions = false)
final class TuneCommand extends ParallelCommand {
  @Option(
      names = {"-c", "--collectives"},
      paramLabel = "LIST",
      description = "Such as allreduce,MPI_Bcast. Default: all.")
  private @Nullable String collectives;

  @Option(
      names = {"-m", "--message-sizes", "--message_sizes"},
      paramLabel = "LIST",
      description = "Such as 8,4K,1M. Default: the powers of two from 1 to 1M.")
  private @Nullable String sizes;

  @Option(
      names = {"-g", "--geometry-sizes", "--geometry_sizes"},
      paramLabel = "LIST",
      description =
          "Numbers of ranks. Default: the job's, and the powers of two, each plus and minus 1.")
  private @Nullable String geometries;

  @Option(
      names = {"-i", "--iterations"},
      paramLabel = "N",
      description =
          "The most timed calls of an algorithm at a size, from 1 to 2000. Default: 1000.")
  private @Nullable String iterations;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "An INI file with these settings. Flags override it.")
  private @Nullable Path file;

  @Option(
      names = {"-o", "--output", "--output-file", "--output_file"},
      paramLabel = "FILE",
      description = "The XML. Default: pami_tune_results.xml. An earlier one is renamed.")
  private @Nullable String output;

  @Option(
      names = {"-d", "--diagnostics"},
      description = "Verify each algorithm's result.")
  private boolean diagnostics;

  @Option(
      names = {"-p", "--verbose"},
      description = "Print the parameters, and all timings.")
  private boolean verbose;

  @Option(
      names = {"-x", "--checkpoint"},
      arity = "0..1",
      fallbackValue = "1",
      paramLabel = "0|1",
      description = "Accepted for pami_tune's sake: an interrupted run always resumes.")
  private @Nullable String checkpoint;

  @Option(
      names = "--rules",
      paramLabel = "FILE",
      description = "Also write Open MPI's dynamic rules, for programs in any language.")
  private @Nullable Path rules;

  @Option(
      names = "--unsafe",
      description = "Include the rules that can break some correct programs.")
  private boolean unsafe;

  @Option(
      names = "--from",
      paramLabel = "RUN",
      description = "Tune just what a measured program spent its time on.")
  private @Nullable Path from;

  private @Nullable Path scratch;

  @Override
  public Integer call() throws IOException {
    leaveMpiAsInC();
    try {
      scratch = OpenMpiTuned.prepare();
    } catch (IOException failure) {
      throw CommandException.failed("cannot write a temporary file: " + IoErrors.of(failure));
    }
    scratch.toFile().deleteOnExit();
    return runOnRanks();
  }

  @Override
  Optional<String> usageError(Comm world) {
    return Optional.ofNullable(output)
        .flatMap(Output::namedBy)
        .filter(named -> named != Output.Format.TEXT)
        .map(named -> output + " is named like " + named + ", but tune writes XML");
  }

  @Override
  void work(Comm world) {
    Optional.ofNullable(scratch).ifPresent(read -> read.toFile().delete());
    Tuner.Job job =
        new Tuner.Job(this::options, Optional.ofNullable(rules), unsafe, Optional.ofNullable(from));
    try {
      if (!new Tuner(world, progress(world.rank())).run(job, spec.commandLine().getOut())) {
        throw CommandException.failed("an algorithm gave a wrong result, and was left out");
      }
    } catch (IllegalArgumentException wrong) {
      throw CommandException.wrongUsage(String.valueOf(wrong.getMessage()));
    } catch (IOException failure) {
      throw CommandException.failed("cannot write the results: " + IoErrors.of(failure));
    }
  }

  private Options options() {
    Options options = new Options();
    Optional.ofNullable(file).ifPresent(options::read);
    options.override("collectives", "-c", collectives);
    options.override("message_sizes", "-m", sizes);
    options.override("geometry_sizes", "-g", geometries);
    options.override("iterations", "-i", iterations);
    options.override("output_file", "-o", output);
    options.override("diagnostics", "-d", diagnostics ? "1" : null);
    options.override("verbose", "-p", verbose ? "1" : null);
    options.override("checkpoint", "-x", checkpoint);
    return options;
  }
}
