package io.github.rankgauge.monitor.internal;

import io.github.rankgauge.memory.internal.Struct;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A row for each rank that entered a region, kept as columns. No array is ever changed. */
public final class RankTable {
  /** The keys that a rank may have, in the order of {@link RankRecord}. */
  public static final List<String> KEYS =
      Struct.of(RankRecord.class).fields().stream().map(Struct.Field::name).toList();

  private final long[] ranks;
  private final Map<String, long[]> columns;
  private final long[] zeros;

  /** Each column is as long as {@code ranks}; a key that has none is 0 on every rank. */
  RankTable(long[] ranks, Map<String, long[]> columns) {
    this.ranks = ranks;
    this.columns = Collections.unmodifiableMap(columns);
    zeros = new long[ranks.length];
  }

  static RankTable read(JsonValue table, int worldSize) throws UnreadableFileException {
    long[] ranks = table.get("rank").counts(worldSize - 1);
    Map<String, long[]> columns = new LinkedHashMap<>();
    for (String key : KEYS) {
      if (!table.get(key).isAbsent()) {
        long[] column = table.get(key).counts(Long.MAX_VALUE);
        if (column.length != ranks.length) {
          throw table.get(key).damage("does not have an entry for each rank");
        }
        columns.put(key, column);
      }
    }
    RankTable read = new RankTable(ranks, columns);
    Consistency.check(table, read);
    return read;
  }

  /** The rows of all parts, by rising rank. */
  static RankTable join(List<RankTable> parts) {
    long[] ranks = parts.stream().flatMapToLong(part -> Arrays.stream(part.ranks)).toArray();
    int[] order =
        IntStream.range(0, ranks.length)
            .boxed()
            .sorted(Comparator.comparingLong(row -> ranks[row]))
            .mapToInt(row -> row)
            .toArray();
    Map<String, long[]> columns = new LinkedHashMap<>();
    for (String key : KEYS) {
      if (parts.stream().anyMatch(part -> part.columns.containsKey(key))) {
        long[] all =
            parts.stream().flatMapToLong(part -> Arrays.stream(part.column(key))).toArray();
        columns.put(key, Arrays.stream(order).mapToLong(row -> all[row]).toArray());
      }
    }
    return new RankTable(Arrays.stream(order).mapToLong(row -> ranks[row]).toArray(), columns);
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

  /** The stored columns, by key. */
  public Map<String, long[]> columns() {
    return columns;
  }
}
