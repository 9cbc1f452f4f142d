package io.github.rankgauge.run.io;

import io.github.rankgauge.memory.internal.Struct;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.metrics.internal.Quantity;
import io.github.rankgauge.run.DeviceUse;
import io.github.rankgauge.run.RankTable;
import io.github.rankgauge.run.RegionResult;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads the section {@code regions}, which run/regions_section.cpp writes. */
final class RegionsSection {
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** Over a year, and small enough that sums do not overflow. */
  private static final long MOST_NANOS = 1L << 55;

  private RegionsSection() {}

  /** Reads one total from a file. */
  interface TotalReader {
    /** Empty if the file has no value for it. */
    Optional<JsonValue> find(Quantity quantity) throws UnreadableFileException;
  }

  static Map<String, RegionResult> read(JsonValue section, int worldSize)
      throws UnreadableFileException {
    Map<String, RegionResult> regions = new LinkedHashMap<>();
    for (Map.Entry<String, JsonValue> entry : section.members().entrySet()) {
      JsonValue region = entry.getValue();
      Totals totals = totalsOf(readTotals(quantity -> find(region, quantity)));
      RankTable ranks = readRanks(region.get("ranks"), worldSize);
      regions.put(
          entry.getKey(),
          new RegionResult(totals, ranks, readDevices(region.get("devices"), ranks)));
    }
    if (!regions.containsKey(Run.GLOBAL)) {
      throw section.get(Run.GLOBAL).damage("is missing");
    }
    return regions;
  }

  /** A snapshot has no totals. */
  static void checkSnapshot(JsonValue section, int worldSize) throws UnreadableFileException {
    for (JsonValue region : section.members().values()) {
      readDevices(region.get("devices"), readRanks(region.get("ranks"), worldSize));
    }
  }

  /** By key, in the order of the components of {@link Totals}. One that is not found is 0. */
  static Map<String, Number> readTotals(TotalReader reader) throws UnreadableFileException {
    Map<String, Number> values = new LinkedHashMap<>();
    for (Quantity quantity : Quantity.OF_TOTALS) {
      JsonValue value = reader.find(quantity).orElse(null);
      if (quantity.type() == Quantity.Type.COUNT) {
        values.put(quantity.key(), value == null ? 0L : value.count());
      } else {
        values.put(quantity.key(), value == null ? 0.0 : value.amount());
      }
    }
    return values;
  }

  private static Optional<JsonValue> find(JsonValue region, Quantity quantity)
      throws UnreadableFileException {
    JsonValue value = region.get(quantity.key());
    return value.isAbsent() && quantity.zero() != Quantity.Zero.REQUIRED
        ? Optional.empty()
        : Optional.of(value);
  }

  static Totals totalsOf(Map<String, Number> values) {
    return (Totals) Struct.of(Totals.class).create(values.values().toArray());
  }

  private static RankTable readRanks(JsonValue table, int worldSize)
      throws UnreadableFileException {
    long[] ranks = table.get("rank").counts(worldSize - 1);
    Map<String, long[]> columns = new LinkedHashMap<>();
    for (String key : RankTable.KEYS) {
      if (!table.get(key).isAbsent()) {
        long[] column = table.get(key).counts(Long.MAX_VALUE);
        if (column.length != ranks.length) {
          throw table.get(key).damage("does not have an entry for each rank");
        }
        columns.put(key, column);
      }
    }
    RankTable read = new RankTable(ranks, columns);
    ConsistencyChecks.check(table, read);
    return read;
  }

  private static List<DeviceUse> readDevices(JsonValue table, RankTable entered)
      throws UnreadableFileException {
    if (table.isAbsent()) {
      return List.of();
    }
    long[] ranks = table.get("rank").counts(Run.MOST_RANKS);
    List<JsonValue> uuids = table.get("uuid").elements();
    long[] kernels = table.get("gpuUsefulTime").counts(MOST_NANOS);
    long[] copies = table.get("gpuCommunicationTime").counts(MOST_NANOS);
    if (IntStream.of(uuids.size(), kernels.length, copies.length)
        .anyMatch(n -> n != ranks.length)) {
      throw table.damage("has columns of different lengths");
    }
    Set<Integer> known =
        IntStream.range(0, entered.rows()).mapToObj(entered::rankAt).collect(Collectors.toSet());
    Set<DeviceUse> listed = new HashSet<>();
    List<DeviceUse> uses = new ArrayList<>();
    for (int row = 0; row < ranks.length; row++) {
      int rank = (int) ranks[row];
      if (!UUID_TEXT.matcher(uuids.get(row).text()).matches()) {
        throw uuids.get(row).damage("is not a UUID");
      }
      UUID uuid = UUID.fromString(uuids.get(row).text());
      if (!known.contains(rank)) {
        throw table.damage("lists rank " + rank + ", which never entered the region");
      }
      if (!listed.add(new DeviceUse(rank, uuid, 0, 0))) {
        throw table.damage("lists a device of rank " + rank + " twice");
      }
      uses.add(new DeviceUse(rank, uuid, kernels[row], copies[row]));
    }
    return List.copyOf(uses);
  }
}
