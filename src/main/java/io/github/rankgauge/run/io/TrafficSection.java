package io.github.rankgauge.run.io;

import io.github.rankgauge.run.Traffic;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.util.ArrayList;
import java.util.List;

/** Reads the section {@code traffic}, which run/traffic_section.cpp writes. */
final class TrafficSection {
  private TrafficSection() {}

  /** A report has the list {@code messages} in its place. */
  static List<Traffic> read(JsonValue top, int worldSize) throws UnreadableFileException {
    if (!top.get("traffic").isAbsent()) {
      return readColumns(top.get("traffic"), worldSize);
    }
    List<Traffic> pairs = new ArrayList<>();
    JsonValue messages = top.get("messages");
    for (JsonValue pair : messages.elementsOrNone()) {
      long from = pair.get("from").count();
      long to = pair.get("to").countOr(Traffic.OTHER_PEERS);
      if (Math.max(from, to) >= worldSize) {
        throw pair.damage("names a rank that the job does not have");
      }
      pairs.add(
          new Traffic((int) from, (int) to, pair.get("count").count(), pair.get("bytes").count()));
    }
    return pairs;
  }

  private static List<Traffic> readColumns(JsonValue table, int worldSize)
      throws UnreadableFileException {
    long[] from = table.get("from").counts(worldSize - 1);
    long[] to = table.get("to").counts(worldSize);
    long[] count = table.get("count").counts(Long.MAX_VALUE);
    long[] bytes = table.get("bytes").counts(Long.MAX_VALUE);
    if (to.length != from.length || count.length != from.length || bytes.length != from.length) {
      throw table.damage("has columns of different lengths");
    }
    List<Traffic> pairs = new ArrayList<>(from.length);
    for (int row = 0; row < from.length; row++) {
      int receiver = to[row] == worldSize ? Traffic.OTHER_PEERS : (int) to[row];
      pairs.add(new Traffic((int) from[row], receiver, count[row], bytes[row]));
    }
    return pairs;
  }
}
