package io.github.rankgauge.machine;

import io.github.rankgauge.cuda.Cuda;
import io.github.rankgauge.cuda.Device;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.mpi.internal.Communicator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** What the making of any table needs. All methods are collective. */
record TableContext(
    BenchmarkRanks party, Placement placement, Plan plan, Consumer<String> progress) {
  int threads() {
    return plan.threads().orElse(placement.usualThreads);
  }

  /** For a table that needs so many buffers of a size on this rank. */
  List<Long> sizes(long usual, long buffers) {
    List<String> ofRank = party.share(Long.toString(buffers));
    long onNode =
        placement.ranksHere.stream().mapToLong(rank -> Long.parseLong(ofRank.get(rank))).sum();
    return plan.sizesFor(party, usual, onNode);
  }

  Table measure(String name, double transfers, List<Long> sizes, LongFunction<Workload> workOf) {
    long largest = sizes.get(sizes.size() - 1);
    progress.accept(
        "timing " + name + (largest > 0 ? " up to " + Units.bytes((double) largest) : ""));
    return new TableTimer(party, plan.repetitions(), sizes).measure(name, transfers, workOf);
  }

  /** A buffer whose pages exist. Untouched ones would all be the kernel's one page of zeros. */
  Bytes allocate(long bytes) {
    Bytes buffer = party.make(() -> Memory.host().bytes(bytes + 1));
    for (long i = 0; i < buffer.size(); i += 4096) {
      buffer.set(i, (byte) 1);
    }
    return buffer;
  }

  /** This rank's GPU, as {@code Comm.device()} picks it. */
  Device device() {
    return party.make(() -> Cuda.deviceFor(placement.ranksHere.indexOf(party.rank())));
  }

  /** Throws if a native loop has failed. */
  void check(int code) {
    Communicator.of(party.comm()).session().check(code);
  }

  long handle() {
    return Communicator.of(party.comm()).handle();
  }
}
