package io.github.rankgauge.run.io;

import io.github.rankgauge.run.CallGroup;
import io.github.rankgauge.run.CallSums;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the section {@code calls}, which run/calls_section.cpp writes. */
final class CallsSection {
  private CallsSection() {}

  static Map<String, List<CallGroup>> read(JsonValue section) throws UnreadableFileException {
    Map<String, List<CallGroup>> calls = new LinkedHashMap<>();
    for (Map.Entry<String, JsonValue> function : section.members().entrySet()) {
      calls.put(function.getKey(), readGroups(function.getValue()));
    }
    return calls;
  }

  private static List<CallGroup> readGroups(JsonValue function) throws UnreadableFileException {
    List<CallGroup> groups = new ArrayList<>();
    for (JsonValue group : function.get("groups").elements()) {
      long procNullCount = group.get("procNullCount").countOr(0);
      if (procNullCount > group.get("count").count()) {
        throw group.get("procNullCount").damage("is more than count");
      }
      String region = group.get("region").text();
      long maxBytes = group.get("maxBytes").count();
      long commSize = group.get("commSize").count();
      var sums =
          new CallSums(
              group.get("count").count(),
              group.get("time").amount(),
              group.get("bytes").amount(),
              procNullCount);
      groups.add(new CallGroup(region, maxBytes, commSize, sums));
    }
    return groups;
  }
}
