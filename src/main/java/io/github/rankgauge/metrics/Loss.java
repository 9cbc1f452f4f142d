package io.github.rankgauge.metrics;

import io.github.rankgauge.internal.Units;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Time that is not useful, for the average CPU. A region's losses and its useful time per CPU add
 * up to its elapsed time.
 *
 * @param cause where the time went
 * @param seconds how much of the elapsed time it took
 */
public record Loss(Cause cause, double seconds) {

  /** Where time can go. */
  public enum Cause {
    /** Waiting for the rank with the most work. */
    UNEVEN_WORK,
    /** The time that even that rank spends in MPI. */
    COMMUNICATION,
    /** Waiting for the thread with the most work. */
    UNEVEN_THREADS,
    /** Starting and ending parallel sections. */
    THREAD_SCHEDULING,
    /** Workers that idle while their main thread computes alone. */
    SERIAL_SECTION,
    /** The host's time in CUDA calls. */
    GPU_RUNTIME
  }

  static List<Loss> in(Totals t) {
    double cpus = (double) t.numCpus();
    return Stream.of(
            of(Cause.UNEVEN_WORK, t.waitingTime() / cpus - t.minMpiNormdProc()),
            of(Cause.COMMUNICATION, t.minMpiNormdProc()),
            of(Cause.UNEVEN_THREADS, t.ompLoadImbalanceTime() / cpus),
            of(Cause.THREAD_SCHEDULING, t.ompSchedulingTime() / cpus),
            of(Cause.SERIAL_SECTION, (t.ompOutsideParallelTime() - t.mpiWorkerIdleTime()) / cpus),
            of(Cause.GPU_RUNTIME, t.gpuRuntimeTime() / cpus))
        // Less than a nanosecond is rounding.
        .filter(loss -> cpus > 0 && loss.seconds * Units.NANOS_PER_SECOND >= 1)
        .sorted(Comparator.comparingDouble(Loss::seconds).reversed())
        .toList();
  }

  private static Loss of(Cause cause, double nanos) {
    return new Loss(cause, nanos / Units.NANOS_PER_SECOND);
  }
}
