package io.github.rankgauge.run;

import io.github.rankgauge.metrics.internal.Quantity;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** A row for each rank that entered a region, kept as columns. No array is ever changed. */
public final class RankTable {
  /** The keys that a rank may have. */
  public static final List<String> KEYS = Quantity.OF_RANK.stream().map(Quantity::key).toList();

  private final long[] ranks;
  private final Map<String, long[]> columns;
  private final long[] zeros;

  /** Each column is as long as {@code ranks}; a key that has none is 0 on every rank. */
  public RankTable(long[] ranks, Map<String, long[]> columns) {
    this.ranks = ranks;
    this.columns = Collections.unmodifiableMap(columns);
    zeros = new long[ranks.length];
  }

  /** The number of rows. */
  public int rows() {
    return ranks.length;
  }

  /** The rank in a row. */
  public int rankAt(int row) {
    return (int) ranks[row];
  }

  /** One of the {@link #KEYS}, by row. */
  public long[] column(String key) {
    return columns.getOrDefault(key, zeros);
  }

  /** A row's value over its CPUs. */
  public double perCpu(String key, int row) {
    return (double) column(key)[row] / (double) column("numCpus")[row];
  }

  /** Each row's value over its CPUs. */
  public double[] perCpu(String key) {
    long[] values = column(key);
    long[] cpus = column("numCpus");
    double[] quotients = new double[rows()];
    Arrays.setAll(quotients, row -> (double) values[row] / (double) cpus[row]);
    return quotients;
  }

  /** The stored columns, by key. */
  public Map<String, long[]> columns() {
    return columns;
  }
}
