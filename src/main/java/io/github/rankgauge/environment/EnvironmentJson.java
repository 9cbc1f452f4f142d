package io.github.rankgauge.environment;

import com.fasterxml.jackson.core.JsonGenerator;
import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.storage.FileFormat;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An environment as a file has it; see docs/files.md. */
public final class EnvironmentJson {
  /** The document of {@code rankgauge env}. */
  public static final FileFormat FORMAT = new FileFormat("rankgauge-environment", 1);

  private EnvironmentJson() {}

  /** Reads the member {@code environment} of a file, which an older one lacks. */
  public static Environment read(JsonValue top, int worldSize) throws UnreadableFileException {
    Map<String, Map<String, Ranges>> set = new TreeMap<>();
    for (Map.Entry<String, JsonValue> fact :
        top.get("environment").orEmpty().get("facts").orEmpty().members().entrySet()) {
      Map<String, Ranges> values = new TreeMap<>();
      for (JsonValue entry : fact.getValue().elements()) {
        JsonValue listed = entry.get("ranks");
        Ranges ranks =
            Ranges.parse(listed.text(), worldSize)
                .orElseThrow(
                    () -> listed.damage("is not a list of the job's ranks, such as 0-2,5"));
        if (!entry.get("value").isAbsent()
            && values.put(entry.get("value").text(), ranks) != null) {
          throw entry.get("value").damage("is there twice");
        }
      }
      if (Ranges.union(values.values().stream()).size()
          < values.values().stream().mapToLong(Ranges::size).sum()) {
        throw fact.getValue().damage("has two values for one rank");
      }
      set.put(fact.getKey(), values);
    }
    return new Environment(set);
  }

  /** Writes the members {@code facts} and {@code warnings}. */
  public static void writeMembers(Environment environment, JsonGenerator json) throws IOException {
    json.writeObjectFieldStart("facts");
    for (Map.Entry<String, List<Environment.Value>> fact : environment.facts().entrySet()) {
      json.writeArrayFieldStart(fact.getKey());
      for (Environment.Value value : fact.getValue()) {
        json.writeStartObject();
        json.writeStringField("ranks", value.ranks().toString());
        json.writeStringField("value", value.text().orElse(null));
        json.writeEndObject();
      }
      json.writeEndArray();
    }
    json.writeEndObject();
    json.writeArrayFieldStart("warnings");
    for (Problem problem : environment.problems()) {
      json.writeStartObject();
      json.writeStringField("id", problem.id());
      json.writeStringField("ranks", problem.ranks().toString());
      json.writeStringField("message", problem.message());
      json.writeStringField("remedy", problem.remedy());
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
