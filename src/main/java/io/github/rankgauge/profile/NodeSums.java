package io.github.rankgauge.profile;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One value of each node, summed up over some ranks. All of it is whole numbers, the squares in 128
 * bits. So no order of merging can change a result, and no variance cancels.
 */
final class NodeSums {
  private static final int SUM = 0;
  private static final int SQUARES_HIGH = 1;
  private static final int SQUARES_LOW = 2;
  private static final int MIN = 3;
  private static final int MAX = 4;

  /** That of the minimum in the high half, and that of the maximum in the low. */
  private static final int RANKS = 5;

  private static final int ROW = Statistics.ROW;
  private static final int PACKED_ROW_BYTES = Integer.BYTES + ROW * Long.BYTES;
  private static final int NO_RANK = Integer.MAX_VALUE;

  private long[] rows = new long[0];

  /** While ranks are added: for each node, how many had a value before the first that had none. */
  private int[] unbroken = new int[0];

  private int lowestRank = NO_RANK;
  private int ranks;

  /** Adds a rank, above all earlier ones. Its node i is {@code places[i]} of so many here. */
  void add(int rank, long[] values, int[] places, int nodes) {
    if (unbroken.length < nodes) {
      unbroken = Arrays.copyOf(unbroken, Math.min(nodes + nodes / 2, CallTree.MOST_NODES));
      rows = Arrays.copyOf(rows, ROW * unbroken.length);
    }
    for (int i = 0; i < values.length; i++) {
      long value = values[i];
      if (value > 0) {
        long extremes = (long) rank << Integer.SIZE | rank;
        combine(
            places[i],
            value,
            Math.multiplyHigh(value, value),
            value * value,
            value,
            value,
            extremes);
        unbroken[places[i]] += unbroken[places[i]] == ranks ? 1 : 0;
      }
    }
    ranks++;
  }

  /** Ends the adding of those ranks, and moves node i to {@code places[i]} of so many. */
  void renumber(List<Integer> added, int[] places, int nodes) {
    long[] old = rows;
    rows = new long[ROW * nodes];
    lowestRank = added.isEmpty() ? NO_RANK : added.get(0);
    for (int node = 0; node < Math.min(places.length, unbroken.length); node++) {
      System.arraycopy(old, ROW * node, rows, ROW * places[node], ROW);
      if (old[ROW * node + SUM] > 0 && unbroken[node] < ranks) {
        lowerMinimum(places[node], 0, added.get(unbroken[node]));
      }
    }
    unbroken = new int[0];
  }

  /** Only the nodes with a value, behind a header that says which metric this is. */
  byte[] pack(int id) {
    int filled = (int) IntStream.range(0, nodes()).filter(this::isFilled).count();
    ByteBuffer out =
        Packed.begin(Packed.METRIC, 5 * Integer.BYTES + (long) filled * PACKED_ROW_BYTES);
    out.putInt(id).putInt(nodes()).putInt(ranks).putInt(lowestRank).putInt(filled);
    for (int node = 0; node < nodes(); node++) {
      if (isFilled(node)) {
        out.putInt(node);
        Arrays.stream(rows, ROW * node, ROW * (node + 1)).forEachOrdered(out::putLong);
      }
    }
    return Packed.end(out);
  }

  /** Adds the packed sums of other ranks. */
  NodeSums merge(int id, byte[] packed) {
    ByteBuffer in = Packed.open(Packed.METRIC, packed);
    Packed.require(
        in.remaining() >= 4 * Integer.BYTES && in.getInt() == id && in.getInt() == nodes(),
        "it is of another metric or tree");
    int theirRanks = in.getInt();
    int theirLowest = in.getInt();
    int left = Packed.count(in, PACKED_ROW_BYTES);
    for (int node = 0; node < nodes(); node++) {
      boolean ours = isFilled(node);
      if (left > 0 && in.getInt(in.position()) == node) {
        combine(
            in.getInt(),
            in.getLong(),
            in.getLong(),
            in.getLong(),
            in.getLong(),
            in.getLong(),
            in.getLong());
        left--;
        if (!ours && ranks > 0) {
          lowerMinimum(node, 0, lowestRank);
        }
      } else if (ours && theirRanks > 0) {
        lowerMinimum(node, 0, theirLowest);
      }
    }
    Packed.require(left == 0 && theirRanks >= 0, "its nodes are out of order");
    ranks += theirRanks;
    lowestRank = Math.min(lowestRank, theirLowest);
    return this;
  }

  int ranks() {
    return ranks;
  }

  /** Returns the statistics. This object must not be used afterwards. */
  Statistics finish() {
    Statistics statistics = new Statistics(ranks, rows);
    for (int node = 0; node < nodes(); node++) {
      int at = ROW * node;
      statistics.set(
          node,
          rows[at + SUM],
          rows[at + MIN],
          rows[at + MAX],
          deviation(at),
          minRank(at),
          (int) rows[at + RANKS]);
    }
    return statistics;
  }

  private double deviation(int at) {
    long sum = rows[at + SUM];
    long low = rows[at + SQUARES_LOW];
    if (rows[at + SQUARES_HIGH] == 0 && low >= 0 && low < Long.MAX_VALUE / Math.max(1, ranks)) {
      return Math.sqrt((double) (ranks * low - sum * sum)) / Math.max(1, ranks);
    }
    BigInteger squares =
        new BigInteger(
            ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(rows[at + SQUARES_HIGH])
                .putLong(low)
                .array());
    return Math.sqrt(
            squares
                .multiply(BigInteger.valueOf(ranks))
                .subtract(BigInteger.valueOf(sum).pow(2))
                .doubleValue())
        / ranks;
  }

  private void combine(int node, long sum, long high, long low, long min, long max, long extremes) {
    int at = ROW * node;
    if (!isFilled(node)) {
      rows[at + MIN] = Long.MAX_VALUE;
      rows[at + RANKS] = (long) NO_RANK << Integer.SIZE;
    }
    if (sum > Long.MAX_VALUE - rows[at + SUM]) {
      throw new IllegalArgumentException("A sum over the ranks exceeds 63 bits");
    }
    rows[at + SUM] += sum;
    rows[at + SQUARES_LOW] += low;
    rows[at + SQUARES_HIGH] +=
        high + (Long.compareUnsigned(rows[at + SQUARES_LOW], low) < 0 ? 1 : 0);
    lowerMinimum(node, min, (int) (extremes >> Integer.SIZE));
    if (max > rows[at + MAX]
        || (max == rows[at + MAX] && (int) extremes < (int) rows[at + RANKS])) {
      rows[at + MAX] = max;
      rows[at + RANKS] = (long) minRank(at) << Integer.SIZE | (int) extremes;
    }
  }

  private void lowerMinimum(int node, long min, int rank) {
    int at = ROW * node;
    if (min < rows[at + MIN] || (min == rows[at + MIN] && rank < minRank(at))) {
      rows[at + MIN] = min;
      rows[at + RANKS] = (long) rank << Integer.SIZE | (int) rows[at + RANKS];
    }
  }

  private int minRank(int at) {
    return (int) (rows[at + RANKS] >> Integer.SIZE);
  }

  private boolean isFilled(int node) {
    return rows[ROW * node + SUM] > 0;
  }

  private int nodes() {
    return rows.length / ROW;
  }
}
