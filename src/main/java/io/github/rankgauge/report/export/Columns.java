package io.github.rankgauge.report.export;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.analysis.Finding;
import io.github.rankgauge.analysis.FunctionTime;
import io.github.rankgauge.analysis.Wait;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.memory.internal.Struct;
import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Metrics;
import io.github.rankgauge.metrics.NodeSummary;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.metrics.internal.Quantity;
import io.github.rankgauge.run.CallGroup;
import io.github.rankgauge.run.CallSums;
import io.github.rankgauge.run.FileUse;
import io.github.rankgauge.run.RankTable;
import io.github.rankgauge.run.RegionResult;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.Traffic;
import io.github.rankgauge.storage.Fields;
import java.math.BigDecimal;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Results as keys and values, which JSON and CSV share. A value that is unknown is null. */
final class Columns {
  private static final ObjectMapper RECORDS = new ObjectMapper();

  private Columns() {}

  static Fields of(Metrics metrics) {
    Fields row = new Fields();
    for (Factor factor : Factor.values()) {
      row.put(factor.key(), orNull(metrics.get(factor)));
      if (factor.isEstimate()) {
        row.put(factor.key() + "Error", orNull(metrics.errorOf(factor)));
      }
    }
    Struct layout = Struct.of(Totals.class);
    for (int i = 0; i < Quantity.OF_TOTALS.size(); i++) {
      Number value = (Number) layout.get(layout.fields().get(i), metrics.totals());
      put(row, Quantity.OF_TOTALS.get(i), value);
    }
    Totals totals = metrics.totals();
    clear(row, totals.numWatchedJvms() == 0, "gcTime");
    clear(row, totals.maxUsefulNormdProc() == 0 && totals.usefulTime() > 0, "maxUsefulNormdProc");
    clear(row, totals.maxUsefulNormdNode() == 0 && totals.usefulTime() > 0, "maxUsefulNormdNode");
    return row;
  }

  static Fields of(Metrics metrics, Analysis analysis) {
    return of(metrics)
        .with("bytesPerSecond", orNull(analysis.bytesPerSecond(metrics.region())))
        .with("streamShare", orNull(analysis.streamShare(metrics.region())));
  }

  static Fields of(FunctionTime split) {
    boolean known = split.isSplit();
    return Fields.of("function", split.function())
        .with("time", whole(split.time()))
        .with("neededTime", split.need().isPresent() ? whole(split.need().orElse(0)) : null)
        .with("transferTime", known ? whole(split.transfer()) : null)
        .with("waitingTime", known ? whole(split.waiting()) : null);
  }

  static Fields of(Finding finding) {
    return Fields.of("id", finding.id())
        .with("seconds", finding.seconds())
        .with("message", finding.message())
        .with("evidence", finding.evidence())
        .with("nextStep", finding.nextStep())
        .with("ranks", finding.ranks().orElse(null))
        .with("site", finding.site().orElse(null))
        .with("sampled", finding.sampled());
  }

  static Fields of(Wait wait) {
    return Fields.of("seconds", wait.seconds())
        .with("function", wait.function())
        .with("site", wait.site().orElse(null))
        .with("ranks", wait.ranks())
        .with("lateRanks", wait.lateRanks())
        .with("lateSite", wait.lateSite().orElse(null));
  }

  static Fields of(Traffic pair) {
    return Fields.of("from", pair.from())
        .with("to", pair.to() == Traffic.OTHER_PEERS ? null : pair.to())
        .with("count", pair.count())
        .with("bytes", pair.bytes());
  }

  /** A record of strings and numbers, under its components' names. */
  static Fields ofRecord(Record record) {
    return RECORDS.convertValue(record, Fields.class);
  }

  static List<Fields> ofNodes(Run run, RegionResult region) {
    return region.nodes(run).entrySet().stream()
        .map(node -> ofNode(run.hosts().get(node.getKey()), node.getValue()))
        .toList();
  }

  static Fields ofRank(Run run, RegionResult region, int index) {
    RankTable ranks = region.ranks();
    Fields row =
        Fields.of("rank", ranks.rankAt(index)).with("host", run.hostOf(ranks.rankAt(index)));
    Quantity.OF_RANK.forEach(quantity -> put(row, quantity, ranks.column(quantity.key())[index]));
    clear(row, ranks.column("numWatchedJvms")[index] == 0, "gcTime");
    return row;
  }

  private static Fields ofNode(String host, NodeSummary node) {
    return Fields.of("host", host)
        .with("parallelEfficiency", orNull(node.parallelEfficiency()))
        .with("communicationEfficiency", orNull(node.communicationEfficiency()))
        .with("loadBalance", orNull(node.loadBalance()))
        .with("numMpiRanks", node.numMpiRanks())
        .with("usefulTime", whole(node.usefulTime()))
        .with("waitingTime", whole(node.waitingTime()))
        .with("maxUsefulTime", whole(node.maxUsefulTime()));
  }

  static Fields of(FileUse file, int ranks) {
    return Fields.of("path", file.path())
        .with("ranks", file.ranks().toString())
        .with("readBytes", file.readBytes())
        .with("writtenBytes", file.writtenBytes())
        .with("calls", file.calls())
        .with("seconds", (double) file.time() / Units.NANOS_PER_SECOND / ranks)
        .with("reads", file.reads())
        .with("writes", file.writes())
        .with("syncs", file.syncs())
        .with("opens", file.opens())
        .with("time", file.time())
        .with("syncTime", file.syncTime());
  }

  static Fields of(CallGroup group) {
    return Fields.of("region", group.region())
        .with("maxBytes", group.maxBytes())
        .with("commSize", group.commSize())
        .with(of(group.sums()));
  }

  static Fields of(CallSums sums) {
    return Fields.of("count", sums.count())
        .with("time", whole(sums.time()))
        .with("bytes", whole(sums.bytes()))
        .with("procNullCount", sums.procNullCount());
  }

  private static void put(Fields row, Quantity quantity, Number value) {
    boolean isSum = value instanceof Double && quantity.type() == Quantity.Type.SUM;
    boolean unknown = quantity.zero() == Quantity.Zero.UNKNOWN && value.doubleValue() == 0;
    row.put(quantity.key(), unknown ? null : isSum ? whole(value.doubleValue()) : value);
  }

  private static void clear(Fields row, boolean unknown, String key) {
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
