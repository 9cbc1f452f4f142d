package io.github.rankgauge.monitor.internal;

import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What one rank had one GPU do in a region, in nanoseconds. */
public record DeviceUse(int rank, UUID uuid, long gpuUsefulTime, long gpuCommunicationTime) {
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** Over a year, and small enough that 256 ranks' sum does not overflow. */
  private static final long MOST_NANOS = 1L << 55;

  /** Reads a region's table of devices, which may be absent. */
  static List<DeviceUse> read(JsonValue table, RankTable entered) throws UnreadableFileException {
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
      UUID uuid = uuidOf(uuids.get(row));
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

  DeviceRecord toRecord() {
    return new DeviceRecord(
        uuid.getMostSignificantBits(),
        uuid.getLeastSignificantBits(),
        1,
        gpuUsefulTime,
        gpuCommunicationTime);
  }

  private static UUID uuidOf(JsonValue value) throws UnreadableFileException {
    if (!UUID_TEXT.matcher(value.text()).matches()) {
      throw value.damage("is not a UUID");
    }
    return UUID.fromString(value.text());
  }
}
