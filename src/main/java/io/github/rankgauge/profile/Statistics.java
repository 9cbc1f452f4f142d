package io.github.rankgauge.profile;

/** A {@link Statistic} for each node, in one array, since there may be millions. */
final class Statistics {
  static final int ROW = 6;

  private final int ranks;
  private final long[] rows;

  /** {@code rows} has {@link #ROW} words for each node. */
  Statistics(int ranks, long[] rows) {
    this.ranks = ranks;
    this.rows = rows;
  }

  void set(int node, long sum, long min, long max, double stddev, int minRank, int maxRank) {
    long[] row = {sum, min, max, Double.doubleToRawLongBits(stddev), minRank, maxRank};
    System.arraycopy(row, 0, rows, ROW * node, ROW);
  }

  Statistic of(int node) {
    int at = ROW * node;
    return new Statistic(
        rows[at],
        (double) rows[at] / Math.max(1, ranks),
        rows[at + 1],
        rows[at + 2],
        Double.longBitsToDouble(rows[at + 3]),
        (int) rows[at + 4],
        (int) rows[at + 5]);
  }
}
