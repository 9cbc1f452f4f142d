package io.github.rankgauge.run.io;

import io.github.rankgauge.environment.Environment;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.metrics.internal.Quantity;
import io.github.rankgauge.run.MemoryGrowth;
import io.github.rankgauge.run.RankTable;
import io.github.rankgauge.run.RegionResult;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.States;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads what DLB's TALP module writes, from version 3.5 on. Its keys tell the dialect better than
 * its version does. docs/files.md has the differences.
 */
public final class TalpFile {
  /** TALP's spelling of {@code ompOutsideParallelTime}. */
  public static final String OUTSIDE = "ompSerializationTime";

  static final String VERSION = "dlbVersion";

  private static final Pattern NUMBERS =
      Pattern.compile("(\\d{1,3})\\.(\\d{1,3})(?:\\.(\\d{1,3}))?");
  private static final int OLDEST = 3_005_000;
  private static final int FIRST_TO_COUNT_TWICE = 3_006_002;
  private static final Set<String> REQUIRED =
      Set.of("numCpus", "elapsedTime", "usefulTime", "mpiTime");

  private final Run.Origin origin;
  private final Map<String, Integer> nodes = new LinkedHashMap<>();
  private final int[] nodeOfRank;

  private TalpFile(Run.Origin origin, int ranks) {
    this.origin = origin;
    nodeOfRank = new int[ranks];
    Arrays.fill(nodeOfRank, -1);
  }

  /** {@code name} stands for the program, which TALP does not record. */
  static Run read(JsonValue top, String name) throws UnreadableFileException {
    int version = versionOf(top);
    JsonValue application = top.get("Application");
    JsonValue global = application.get(Run.GLOBAL);
    boolean twice = version >= FIRST_TO_COUNT_TWICE && global.get("mpiWorkerIdleTime").isAbsent();
    JsonValue world = top.get("resources").isAbsent() ? global : top.get("resources");
    if (world.get("numMpiRanks").count() > Run.MOST_RANKS) {
      throw world.get("numMpiRanks").damage("is past the limit of 10,000,000");
    }
    // A program without MPI has 0 ranks there.
    int ranks = (int) Math.max(world.get("numMpiRanks").count(), 1);
    TalpFile file =
        new TalpFile(new Run.Origin("", top.get(VERSION).text(), twice, "", "", false), ranks);
    Map<String, RegionResult> regions = new LinkedHashMap<>();
    for (Map.Entry<String, JsonValue> region : application.members().entrySet()) {
      JsonValue all = top.get("Process");
      JsonValue processes = all.isAbsent() ? all : all.get(region.getKey());
      regions.put(region.getKey(), file.readRegion(region.getValue(), processes));
    }
    List<Integer> nodeOfRank =
        Arrays.stream(file.nodeOfRank)
            .mapToObj(node -> node >= 0 ? node : file.nodeNamed(Run.UNKNOWN_HOST))
            .toList();
    return new Run(
        file.origin,
        Optional.empty(),
        name,
        top.get("timestamp").textOr(""),
        List.copyOf(file.nodes.keySet()),
        nodeOfRank,
        regions,
        Map.of(),
        Environment.UNKNOWN,
        States.NONE,
        List.of(),
        List.of(),
        MemoryGrowth.NONE);
  }

  private static int versionOf(JsonValue top) throws UnreadableFileException {
    Matcher numbers = NUMBERS.matcher(top.get(VERSION).text().strip());
    if (!numbers.lookingAt()) {
      throw top.get(VERSION).damage("is not a version such as 3.5.0");
    }
    int version = 0;
    for (int part = 1; part <= 3; part++) {
      version =
          1000 * version
              + (numbers.group(part) == null ? 0 : Integer.parseInt(numbers.group(part)));
    }
    if (version < OLDEST) {
      throw top.refusal(
          "has dlbVersion " + numbers.group() + ", and Rankgauge reads 3.5 and later");
    }
    return version;
  }

  private RegionResult readRegion(JsonValue region, JsonValue processes)
      throws UnreadableFileException {
    Map<String, Number> values = RegionsSection.readTotals(quantity -> find(region, quantity));
    if (region.get("numCpus").count() > 0) {
      values.merge("numMpiRanks", 1L, (count, one) -> Math.max(count.longValue(), 1));
      values.merge("numNodes", 1L, (count, one) -> Math.max(count.longValue(), 1));
    }
    RankTable ranks = readRanks(processes);
    if (region.get("minMpiNormdProc").isAbsent()) {
      translateOldest(region, RegionsSection.totalsOf(values), values);
    } else {
      region.get("minMpiNormdNode").amount();
      if (ranks.rows() == values.getOrDefault("numMpiRanks", 0).longValue()) {
        addUsefulExtremes(ranks, values);
      }
    }
    RegionResult result = new RegionResult(RegionsSection.totalsOf(values), ranks, List.of());
    ConsistencyChecks.check(processes, ranks);
    ConsistencyChecks.check(region, result, origin);
    return result;
  }

  /** Version 3.5 has the MPI time of the busiest rank, in place of the least MPI times. */
  private static void translateOldest(JsonValue region, Totals totals, Map<String, Number> values)
      throws UnreadableFileException {
    double inMpi = region.get("mpiNormdOfMaxUseful").amount();
    double busiestRank = region.get("maxUsefulNormdProc").amount() + inMpi;
    double onBusiestNode = busiestRank - region.get("maxUsefulNormdNode").amount();
    double mean = totals.mpiTime() / (double) Math.max(totals.numCpus(), 1);
    if (inMpi > 2 * (double) totals.elapsedTime()) {
      throw region
          .get("mpiNormdOfMaxUseful")
          .damage("contradicts the rest: it is more than elapsedTime");
    }
    values.put("busiestRankTime", busiestRank);
    values.put("minMpiNormdProc", Math.min(inMpi, mean));
    values.put("minMpiNormdNode", Math.min(Math.max(onBusiestNode, inMpi), mean));
  }

  /** Later versions leave out what the pure MPI model needs, but their processes tell it. */
  private void addUsefulExtremes(RankTable ranks, Map<String, Number> values) {
    Map<Integer, double[]> byNode = new HashMap<>();
    for (int row = 0; row < ranks.rows(); row++) {
      double useful = (double) ranks.column("usefulTime")[row];
      double cpus = (double) ranks.column("numCpus")[row];
      raise(values, "maxUsefulNormdProc", useful / cpus);
      double[] sums = byNode.computeIfAbsent(nodeOfRank[ranks.rankAt(row)], node -> new double[2]);
      sums[0] += useful;
      sums[1] += cpus;
    }
    byNode.values().forEach(sums -> raise(values, "maxUsefulNormdNode", sums[0] / sums[1]));
  }

  private RankTable readRanks(JsonValue processes) throws UnreadableFileException {
    List<JsonValue> entered = new ArrayList<>();
    for (JsonValue process : processes.elementsOrNone()) {
      if (process.get("numCpus").count() > 0) {
        entered.add(process);
      }
    }
    long[] ranks = new long[entered.size()];
    Map<String, long[]> columns = new LinkedHashMap<>();
    for (int row = 0; row < ranks.length; row++) {
      JsonValue process = entered.get(row);
      ranks[row] = process.get("rank").count();
      if (ranks[row] >= nodeOfRank.length) {
        throw process.get("rank").damage("is not less than numMpiRanks");
      }
      nodeOfRank[(int) ranks[row]] = nodeNamed(process.get("hostname").textOr(Run.UNKNOWN_HOST));
      for (Quantity quantity : Quantity.OF_RANK) {
        JsonValue value = find(process, quantity).orElse(null);
        if (value != null && value.count() > 0) {
          columns.computeIfAbsent(quantity.key(), absent -> new long[ranks.length])[row] =
              value.count();
        }
      }
    }
    return new RankTable(ranks, columns);
  }

  private int nodeNamed(String host) {
    return nodes.computeIfAbsent(host, added -> nodes.size());
  }

  private static Optional<JsonValue> find(JsonValue record, Quantity quantity)
      throws UnreadableFileException {
    String key = quantity.key();
    JsonValue value =
        record.get(
            key.equals("ompOutsideParallelTime") && record.get(key).isAbsent() ? OUTSIDE : key);
    // PAPI's counters overflow into negative numbers, which TALP-Pages takes as unknown too.
    boolean overflowed = quantity.zero() == Quantity.Zero.UNKNOWN && value.isNegative();
    return overflowed || (value.isAbsent() && !REQUIRED.contains(key))
        ? Optional.empty()
        : Optional.of(value);
  }

  private static void raise(Map<String, Number> values, String key, double value) {
    values.merge(key, value, (known, added) -> Math.max(known.doubleValue(), value));
  }
}
