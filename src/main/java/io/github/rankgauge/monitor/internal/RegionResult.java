package io.github.rankgauge.monitor.internal;

import io.github.rankgauge.memory.internal.Struct;
import io.github.rankgauge.metrics.NodeSummary;
import io.github.rankgauge.metrics.Totals;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A region in a run: its totals, and a row for each rank that entered it. */
public final class RegionResult {
  /** The keys that a rank may have. */
  public static final List<String> RANK_KEYS =
      Struct.of(RankRecord.class).fields().stream().map(Struct.Field::name).toList();

  private final Totals totals;
  private final long[] ranks;
  private final Map<String, long[]> columns;

  /** Each column is as long as {@code ranks}; a key that has none is 0 on every rank. */
  public RegionResult(Totals totals, long[] ranks, Map<String, long[]> columns) {
    this.totals = totals;
    this.ranks = ranks;
    this.columns = Collections.unmodifiableMap(columns);
  }

  /** The fold over the ranks. */
  public Totals totals() {
    return totals;
  }

  /** The number of rows. */
  public int rows() {
    return ranks.length;
  }

  /** The rank in a row. */
  public int rankAt(int row) {
    return (int) ranks[row];
  }

  /** One of the {@link #RANK_KEYS} in a row. */
  public long valueAt(int row, String key) {
    long[] column = columns.get(key);
    return column == null ? 0 : column[row];
  }

  /** A whole row. */
  public RankRecord recordAt(int row) {
    Object[] values = RANK_KEYS.stream().map(key -> valueAt(row, key)).toArray();
    return (RankRecord) Struct.of(RankRecord.class).create(values);
  }

  /** The stored columns, by key. */
  public Map<String, long[]> columns() {
    return columns;
  }

  /** The summary of each node that entered the region, by the node's index. */
  public SortedMap<Integer, NodeSummary> nodes(Run run) {
    SortedMap<Integer, NodeSummary> nodes = new TreeMap<>();
    for (int row = 0; row < rows(); row++) {
      NodeSummary rank = recordAt(row).asNode(totals.elapsedTime());
      nodes.merge(run.nodeOfRank().get(rankAt(row)), rank, NodeSummary::plus);
    }
    return nodes;
  }
}
