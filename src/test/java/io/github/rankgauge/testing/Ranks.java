package io.github.rankgauge.testing;

import io.github.rankgauge.monitor.internal.RankRecord;

/** Made-up measurements, and real work of a known length. */
public final class Ranks {
  public static final long SECOND = 1_000_000_000;
  public static final int CORES = 2;
  public static final RankRecord ABSENT = hybrid(0, 0, 0, 0, 0, 0, 0, 0, 0);

  private Ranks() {}

  public static RankRecord single(long useful, long mpi) {
    return hybrid(1, useful + mpi, useful, mpi, 0, 0, 0, 0, 0);
  }

  public static RankRecord hybrid(
      long cpus,
      long elapsed,
      long useful,
      long mpi,
      long workerIdle,
      long imbalance,
      long scheduling,
      long outside,
      long gpuRuntime) {
    return new RankRecord(
        cpus,
        cpus,
        CORES,
        0,
        1,
        1,
        0,
        0,
        0,
        0,
        0,
        elapsed,
        useful,
        mpi,
        workerIdle,
        imbalance,
        scheduling,
        outside,
        gpuRuntime,
        0,
        0,
        0,
        0,
        0,
        0);
  }

  /** Returns after at least so long. */
  public static void work(long millis) {
    long end = System.nanoTime() + millis * 1_000_000;
    while (System.nanoTime() < end) {
      Thread.onSpinWait();
    }
  }
}
