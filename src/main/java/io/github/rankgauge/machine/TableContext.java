package io.github.rankgauge.machine;

import io.github.rankgauge.cuda.Cuda;
import io.github.rankgauge.cuda.Device;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.mpi.internal.Communicator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** The ranks, placement and settings with which a table is measured. All methods are collective. */
record TableContext(
    BenchmarkRanks ranks,
    Placement placement,
    Plan plan,
    Consumer<String> progress,
    Consumer<Table> finished) {
  TableContext firstTelling(Consumer<Table> listener) {
    return new TableContext(ranks, placement, plan, progress, listener.andThen(finished));
  }

  int threads() {
    return plan.threads().orElse(placement.usualThreads);
  }

  /** For a table that needs so many buffers of a size on this rank. */
  List<Long> sizes(long usual, long buffers) {
    return plan.sizesFor(ranks, usual, sumOnNode(buffers));
  }

  Table measure(String name, double transfers, List<Long> sizes, LongFunction<Workload> workOf) {
    long largest = sizes.get(sizes.size() - 1);
    progress.accept(
        "timing " + name + (largest > 0 ? " up to " + Units.bytes((double) largest) : ""));
    Table table = new TableTimer(ranks, plan.repetitions(), sizes).measure(name, transfers, workOf);
    finished.accept(table);
    return table;
  }

  /** One table for each STREAM kernel. {@code workOf} gets the array length in elements. */
  List<Table> measureStream(
      String prefix, List<Long> sizes, BiFunction<StreamKernel, Long, Workload> workOf) {
    List<Table> tables = new ArrayList<>();
    for (StreamKernel kernel : StreamKernel.values()) {
      LongFunction<Workload> work = bytes -> workOf.apply(kernel, StreamKernel.elementsOf(bytes));
      tables.add(measure(prefix + kernel.table(), kernel.arrays, sizes, work));
    }
    return tables;
  }

  /** Sums a value over the ranks of this rank's node. */
  long sumOnNode(long own) {
    List<String> ofRank = ranks.share(Long.toString(own));
    return placement.ranksHere.stream().mapToLong(rank -> Long.parseLong(ofRank.get(rank))).sum();
  }

  /** A buffer whose pages exist. Untouched ones would all be the kernel's one page of zeros. */
  Bytes allocate(long bytes) {
    Bytes buffer = ranks.make(() -> Memory.host().bytes(bytes + 1));
    for (long i = 0; i < buffer.size(); i += 4096) {
      buffer.set(i, (byte) 1);
    }
    return buffer;
  }

  /** This rank's GPU, as {@code Comm.device()} picks it. */
  Device device() {
    return ranks.make(() -> Cuda.deviceFor(placement.ranksHere.indexOf(ranks.rank())));
  }

  /** Throws if a native loop has failed. */
  void check(int code) {
    Communicator.of(ranks.comm()).session().check(code);
  }

  long handle() {
    return Communicator.of(ranks.comm()).handle();
  }
}
