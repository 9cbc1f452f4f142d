package io.github.rankgauge.report.export;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.analysis.FunctionTime;
import io.github.rankgauge.memory.internal.Struct;
import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.NodeSummary;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.metrics.internal.Quantity;
import io.github.rankgauge.run.CallGroup;
import io.github.rankgauge.run.DeviceSummary;
import io.github.rankgauge.run.RankTable;
import io.github.rankgauge.run.RegionResult;
import io.github.rankgauge.run.Run;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Results as keys and values, which JSON and CSV share. A value that is unknown is null. */
final class Columns {
  private static final ObjectMapper RECORDS = new ObjectMapper();

  private Columns() {}

  static Map<String, @Nullable Object> of(Metrics metrics) {
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    for (Factor factor : Factor.values()) {
      row.put(factor.key(), orNull(metrics.get(factor)));
    }
    Struct layout = Struct.of(Totals.class);
    for (int i = 0; i < Quantity.OF_TOTALS.size(); i++) {
      put(
          row,
          Quantity.OF_TOTALS.get(i),
          (Number) layout.get(layout.fields().get(i), metrics.totals()));
    }
    Totals totals = metrics.totals();
    clear(row, totals.numWatchedJvms() == 0, "gcTime");
    clear(row, totals.maxUsefulNormdProc() == 0 && totals.usefulTime() > 0, "maxUsefulNormdProc");
    clear(row, totals.maxUsefulNormdNode() == 0 && totals.usefulTime() > 0, "maxUsefulNormdNode");
    return row;
  }

  static Map<String, @Nullable Object> of(Metrics metrics, Analysis analysis) {
    Map<String, @Nullable Object> row = of(metrics);
    row.put("bytesPerSecond", orNull(analysis.bytesPerSecond(metrics.region())));
    row.put("streamShare", orNull(analysis.streamShare(metrics.region())));
    return row;
  }

  static Map<String, @Nullable Object> of(FunctionTime split) {
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    boolean known = split.need().isPresent();
    row.put("function", split.function());
    row.put("time", whole(split.time()));
    row.put("neededTime", known ? whole(split.need().orElse(0)) : null);
    row.put("transferTime", known ? whole(split.transfer()) : null);
    row.put("waitingTime", known ? whole(split.waiting()) : null);
    return row;
  }

  /** A record of strings and numbers, under its components' names. */
  static Map<String, @Nullable Object> ofRecord(Record record) {
    return RECORDS.convertValue(
        record, new TypeReference<LinkedHashMap<String, @Nullable Object>>() {});
  }

  static List<Map<String, @Nullable Object>> ofNodes(Run run, RegionResult region) {
    return region.nodes(run).entrySet().stream()
        .map(node -> ofNode(run.hosts().get(node.getKey()), node.getValue()))
        .toList();
  }

  static List<Map<String, @Nullable Object>> ofGpus(Run run, RegionResult region) {
    return DeviceSummary.of(run, region).stream().map(Columns::ofRecord).toList();
  }

  static Map<String, @Nullable Object> ofRank(Run run, RegionResult region, int index) {
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    RankTable ranks = region.ranks();
    row.put("rank", ranks.rankAt(index));
    row.put("host", run.hostOf(ranks.rankAt(index)));
    Quantity.OF_RANK.forEach(quantity -> put(row, quantity, ranks.column(quantity.key())[index]));
    clear(row, ranks.column("numWatchedJvms")[index] == 0, "gcTime");
    return row;
  }

  private static Map<String, @Nullable Object> ofNode(String host, NodeSummary node) {
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    row.put("host", host);
    row.put("parallelEfficiency", orNull(node.parallelEfficiency()));
    row.put("communicationEfficiency", orNull(node.communicationEfficiency()));
    row.put("loadBalance", orNull(node.loadBalance()));
    row.put("numMpiRanks", node.numMpiRanks());
    row.put("usefulTime", whole(node.usefulTime()));
    row.put("waitingTime", whole(node.waitingTime()));
    row.put("maxUsefulTime", whole(node.maxUsefulTime()));
    return row;
  }

  static Map<String, @Nullable Object> of(CallGroup group) {
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    row.put("region", group.region());
    row.put("maxBytes", group.maxBytes());
    row.put("commSize", group.commSize());
    row.putAll(of(group.sums()));
    return row;
  }

  static Map<String, @Nullable Object> of(CallGroup.Sums sums) {
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    row.put("count", sums.count());
    row.put("time", whole(sums.time()));
    row.put("bytes", whole(sums.bytes()));
    row.put("procNullCount", sums.procNullCount());
    return row;
  }

  private static void put(Map<String, @Nullable Object> row, Quantity quantity, Number value) {
    boolean isSum = value instanceof Double && quantity.type() == Quantity.Type.SUM;
    row.put(quantity.key(), isSum ? whole(value.doubleValue()) : value);
    clear(
        row, quantity.zero() == Quantity.Zero.UNKNOWN && value.doubleValue() == 0, quantity.key());
  }

  private static void clear(Map<String, @Nullable Object> row, boolean unknown, String key) {
    if (unknown) {
      row.put(key, null);
    }
  }

  static @Nullable Double orNull(OptionalDouble value) {
    return value.isPresent() ? value.getAsDouble() : null;
  }

  static Number whole(double sum) {
    if (Math.abs(sum) < Long.MAX_VALUE) {
      return (long) Math.rint(sum);
    }
    // Sums of damaged values can overflow even a double.
    return new BigDecimal(Math.rint(Math.min(sum, Double.MAX_VALUE))).toBigInteger();
  }
}
