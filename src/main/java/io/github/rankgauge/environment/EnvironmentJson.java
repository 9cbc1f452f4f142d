package io.github.rankgauge.environment;

import io.github.rankgauge.internal.Ranges;
import io.github.rankgauge.storage.Fields;
import io.github.rankgauge.storage.FileFormat;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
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
    for (var fact : top.get("environment").orEmpty().get("facts").orEmpty().members().entrySet()) {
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

  /** The members {@code facts} and {@code warnings}. */
  public static Fields fieldsOf(Environment environment) {
    Fields facts = new Fields();
    for (var fact : environment.facts().entrySet()) {
      facts.put(fact.getKey(), fact.getValue().stream().map(EnvironmentJson::fieldsOf).toList());
    }
    return Fields.of("facts", facts)
        .with("warnings", environment.problems().stream().map(EnvironmentJson::fieldsOf).toList());
  }

  private static Fields fieldsOf(Environment.Value value) {
    return Fields.of("ranks", value.ranks().toString()).with("value", value.text().orElse(null));
  }

  private static Fields fieldsOf(Problem problem) {
    return Fields.of("id", problem.id())
        .with("ranks", problem.ranks().toString())
        .with("message", problem.message())
        .with("remedy", problem.remedy());
  }
}
