package io.github.rankgauge.testing;

import java.util.Map;

/** Made-up measurements, and real work of a known length. */
public final class Ranks {
  public static final long SECOND = 1_000_000_000;
  public static final int CORES = 2;
  public static final Map<String, Long> ABSENT = hybrid(0, 0, 0, 0, 0, 0, 0, 0, 0);

  private Ranks() {}

  public static Map<String, Long> single(long useful, long mpi) {
    return hybrid(1, useful + mpi, useful, mpi, 0, 0, 0, 0, 0);
  }

  public static Map<String, Long> hybrid(
      long cpus,
      long elapsed,
      long useful,
      long mpi,
      long workerIdle,
      long imbalance,
      long scheduling,
      long outside,
      long gpuRuntime) {
    return Map.ofEntries(
        Map.entry("numCpus", cpus),
        Map.entry("numOmpThreads", cpus),
        Map.entry("numAvailableCpus", (long) CORES),
        Map.entry("numMeasurements", 1L),
        Map.entry("numMpiCalls", 1L),
        Map.entry("elapsedTime", elapsed),
        Map.entry("usefulTime", useful),
        Map.entry("mpiTime", mpi),
        Map.entry("mpiWorkerIdleTime", workerIdle),
        Map.entry("ompLoadImbalanceTime", imbalance),
        Map.entry("ompSchedulingTime", scheduling),
        Map.entry("ompOutsideParallelTime", outside),
        Map.entry("gpuRuntimeTime", gpuRuntime));
  }

  /** Returns after at least so long. */
  public static void work(long millis) {
    long end = System.nanoTime() + millis * 1_000_000;
    while (System.nanoTime() < end) {
      Thread.onSpinWait();
    }
  }
}
