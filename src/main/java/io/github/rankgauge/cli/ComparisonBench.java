package io.github.rankgauge.cli;

import io.github.rankgauge.bench.BindingBenchmark;
import io.github.rankgauge.bench.CollectivesBenchmark;
import io.github.rankgauge.bench.CudaBenchmark;
import io.github.rankgauge.bench.OverheadBenchmark;
import io.github.rankgauge.cli.BenchCommand.Benchmark;
import io.github.rankgauge.collectives.Collectives;
import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.internal.Agreement;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * The part of {@code bench} that times Rankgauge beside C, on the ranks of a job.
 *
 * @param given the sizes that the user has asked for
 */
record ComparisonBench(Benchmark benchmark, List<Long> given) {
  static final long LARGEST = 1L << 30;

  Optional<String> usageErrorOn(int ranks) {
    boolean collectives = benchmark == Benchmark.COLLECTIVES;
    if ((collectives || benchmark == Benchmark.BINDING) && ranks < 2) {
      return Optional.of("this needs two ranks: mpirun -np 2 rankgauge bench " + benchmark);
    } else if (collectives && Collections.max(sizes()) > Integer.MAX_VALUE / ranks) {
      return Optional.of("the blocks of all ranks must together be less than 2 GiB");
    }
    return Optional.empty();
  }

  /** Collective. */
  List<Comparison> runOn(Comm world, Consumer<String> progress) {
    return switch (benchmark) {
      case BINDING -> BindingBenchmark.run(world, sizes(), progress);
      case COLLECTIVES -> {
        try (Collectives fast = ParallelCommand.collectivesOn(world)) {
          yield CollectivesBenchmark.run(world, fast, sizes(), progress);
        }
      }
      case CUDA -> {
        Agreement.refuse(world, CudaBenchmark.obstacle(world), CommandException::failed);
        yield new CudaBenchmark(world, progress).run(sizes());
      }
      default -> new OverheadBenchmark(world, progress).run();
    };
  }

  private List<Long> sizes() {
    if (!given.isEmpty()) {
      return given;
    }
    return switch (benchmark) {
      case BINDING -> List.of(8L, 4L << 10, 64L << 10, 1L << 20);
      case CUDA -> List.of(LARGEST);
      default -> LongStream.of(3, 6, 9, 12, 15, 18, 21, 24).mapToObj(power -> 1L << power).toList();
    };
  }
}
