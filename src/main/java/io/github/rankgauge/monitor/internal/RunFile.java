package io.github.rankgauge.monitor.internal;

import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Struct;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.storage.FileFormat;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads run files. Native code writes them, so that a job needs no Java; see docs/files.md. */
public final class RunFile {
  /** The format of a run. */
  public static final FileFormat FORMAT = new FileFormat("rankgauge-run", 1);

  /** The totals that only some machines can measure: 0 when stored, null when reported. */
  public static final Set<String> COUNTERS = Set.of("cycles", "instructions");

  private RunFile() {}

  /** The file that a path means: itself, or the run file in that folder. */
  public static Path locate(Path path) {
    return Files.isDirectory(path) ? path.resolve("run.json") : path;
  }

  /** Reads a file, or a folder's run file. */
  public static Run read(Path path) throws UnreadableFileException {
    JsonValue top = FORMAT.read(locate(path));
    List<String> hosts = new ArrayList<>();
    for (JsonValue host : top.get("hosts").elements()) {
      hosts.add(host.text());
    }
    long[] nodeOfRank = top.get("nodeOfRank").counts(hosts.size() - 1);
    Map<String, RegionResult> regions = new LinkedHashMap<>();
    for (Map.Entry<String, JsonValue> region : top.get("regions").members().entrySet()) {
      regions.put(region.getKey(), readRegion(region.getValue(), nodeOfRank.length));
    }
    if (!regions.containsKey(Run.GLOBAL)) {
      throw top.get("regions").get(Run.GLOBAL).damage("is missing");
    }
    Map<String, List<CallGroup>> calls = new LinkedHashMap<>();
    for (Map.Entry<String, JsonValue> function : top.get("calls").members().entrySet()) {
      calls.put(function.getKey(), readGroups(function.getValue()));
    }
    return new Run(
        top.get("rankgaugeVersion").text(),
        top.get("complete").truth(),
        top.get("program").text(),
        top.get("written").text(),
        hosts,
        Arrays.stream(nodeOfRank).mapToObj(node -> (int) node).toList(),
        regions,
        calls);
  }

  private static RegionResult readRegion(JsonValue region, int worldSize)
      throws UnreadableFileException {
    Totals totals = readTotals(region);
    JsonValue table = region.get("ranks");
    long[] ranks = table.get("rank").counts(worldSize - 1);
    if (ranks.length != totals.numMpiRanks()) {
      throw table.get("rank").damage("does not have numMpiRanks entries");
    }
    Map<String, long[]> columns = new LinkedHashMap<>();
    for (String key : RegionResult.RANK_KEYS) {
      if (!table.get(key).isAbsent()) {
        long[] column = table.get(key).counts(Long.MAX_VALUE);
        if (column.length != ranks.length) {
          throw table.get(key).damage("does not have an entry for each rank");
        }
        columns.put(key, column);
      }
    }
    return new RegionResult(totals, ranks, columns);
  }

  private static Totals readTotals(JsonValue region) throws UnreadableFileException {
    Struct layout = Struct.of(Totals.class);
    List<Object> values = new ArrayList<>();
    for (Struct.Field field : layout.fields()) {
      JsonValue value = region.get(field.name());
      if (field.layout() == Primitive.LONG) {
        values.add(value.count());
      } else {
        values.add(value.isAbsent() && COUNTERS.contains(field.name()) ? 0 : value.amount());
      }
    }
    return (Totals) layout.create(values.toArray());
  }

  private static List<CallGroup> readGroups(JsonValue function) throws UnreadableFileException {
    List<CallGroup> groups = new ArrayList<>();
    for (JsonValue group : function.get("groups").elements()) {
      groups.add(
          new CallGroup(
              group.get("region").text(),
              group.get("maxBytes").count(),
              group.get("commSize").count(),
              new CallGroup.Sums(
                  group.get("count").count(),
                  group.get("time").amount(),
                  group.get("bytes").amount())));
    }
    return groups;
  }
}
