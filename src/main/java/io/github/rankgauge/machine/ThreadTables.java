package io.github.rankgauge.machine;

import io.github.rankgauge.natives.Kernels;
import io.github.rankgauge.natives.NativeLibraries;
import io.github.rankgauge.threads.Team;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The STREAM and launch tables. Each OpenMP thread keeps to one CPU of its rank's share. */
final class ThreadTables {
  /** STREAM's rule: each array, over the node, is four times the caches. */
  private static final int BEYOND_CACHE = 4;

  private static final List<Long> NO_SIZE = List.of(0L);

  private final TableContext context;
  private final int threads;

  ThreadTables(TableContext context) {
    this.context = context;
    threads = context.threads();
  }

  List<Table> stream() {
    long beyond =
        BEYOND_CACHE * context.placement().cacheBytes() / context.placement().ranksHere.size();
    List<Long> sizes = context.sizes(2 * Long.highestOneBit(beyond - 1), StreamKernel.TRIAD.arrays);
    return pinned(() -> stream(sizes));
  }

  List<Table> launch() {
    Workload empty = Workload.of(times -> Kernels.launchEmpty(threads, times));
    Table launch = pinned(() -> context.measure(MachineModel.LAUNCH, 1, NO_SIZE, bytes -> empty));
    try (Team team = context.ranks().make(() -> Team.of(threads))) {
      Workload onTeam = Workload.repeating(() -> team.run(member -> {}));
      onTeam.warmUp();
      return List.of(launch, context.measure("launch.team", 1, NO_SIZE, bytes -> onTeam));
    }
  }

  private List<Table> stream(List<Long> sizes) {
    long arrays =
        Kernels.allocateArrays(threads, StreamKernel.elementsOf(sizes.get(sizes.size() - 1)));
    try {
      context.ranks().refuseIf(arrays == 0, "There is no memory for STREAM's arrays");
      return context.measureStream(
          "", sizes, (kernel, length) -> workload(arrays, length, kernel.id));
    } finally {
      if (arrays != 0) {
        Kernels.freeArrays(arrays);
      }
    }
  }

  private static Workload workload(long arrays, long elements, int kernel) {
    return new Workload(
        IntStream.range(0, Kernels.STORE_WAYS)
            .<LongConsumer>mapToObj(
                variant -> times -> Kernels.runKernel(arrays, elements, kernel, variant, times))
            .toList(),
        1,
        () -> Kernels.clearResults(arrays, elements),
        () -> Kernels.countWrongResults(arrays, elements, kernel) == 0);
  }

  private <T> T pinned(Supplier<T> work) {
    context.ranks().attempt(this::startThreads);
    List<Integer> share = context.placement().share;
    // Threads beyond the share are left to the kernel, which can move them to an idle CPU.
    confine(threads <= share.size() ? share : context.placement().allowed, threads <= share.size());
    try {
      return work.get();
    } finally {
      confine(context.placement().allowed, false);
    }
  }

  private void startThreads() {
    NativeLibraries.loadKernels();
    if (Kernels.instructionSet() == null) {
      throw new IllegalStateException("RANKGAUGE_VECTORS is avx512, avx2 or plain");
    }
    int present = Kernels.launchEmpty(threads, 1);
    if (present != threads) {
      throw new IllegalStateException(
          "OpenMP gives %s of %s threads. Unset OMP_THREAD_LIMIT and OMP_DYNAMIC."
              .formatted(present, threads));
    }
  }

  private void confine(List<Integer> cpus, boolean oneEach) {
    Kernels.confineThreads(
        threads, cpus.stream().mapToInt(cpu -> cpu).toArray(), cpus.size(), oneEach);
  }
}
