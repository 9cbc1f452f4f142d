package io.github.rankgauge.collectives;

import io.github.rankgauge.internal.Settings;
import io.github.rankgauge.measure.ByteSize;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What the settings {@code rankgauge.OPERATION.PARAMETER} force. */
final class ForcedChoices {
  private ForcedChoices() {}

  /** Throws for a value that is wrong, and names its setting. */
  static Choice read(Operation operation) {
    if (Settings.get(operation + ".algorithm_count").isPresent()) {
      throw new IllegalArgumentException(
          "rankgauge." + operation + ".algorithm_count is read-only");
    }
    return new Choice(
        setting(operation, "algorithm", operation::algorithm).orElse(Algorithm.IGNORE),
        setting(operation, "segmentsize", ByteSize::parse).orElse(0L),
        setting(operation, "tree_fanout", ForcedChoices::fanout).orElse(0),
        setting(operation, "chain_fanout", ForcedChoices::fanout).orElse(0));
  }

  static Map<String, String> parameters(Operation operation, Choice forced) {
    Map<String, String> values = new LinkedHashMap<>();
    values.put("algorithm", forced.algorithm().toString());
    values.put("algorithm_count", Integer.toString(operation.algorithms().size()));
    values.put("segmentsize", Long.toString(forced.segmentSize()));
    values.put("tree_fanout", Integer.toString(forced.treeFanout()));
    values.put("chain_fanout", Integer.toString(forced.chainFanout()));
    return Collections.unmodifiableMap(values);
  }

  private static <T> Optional<T> setting(
      Operation operation, String parameter, Function<String, T> parse) {
    String name = operation + "." + parameter;
    try {
      return Settings.get(name).map(parse);
    } catch (IllegalArgumentException wrong) {
      throw new IllegalArgumentException(
          "rankgauge.%s (%s): %s".formatted(name, Settings.variable(name), wrong.getMessage()),
          wrong);
    }
  }

  private static int fanout(String text) {
    if (!text.matches("[0-9]{1,9}")) {
      throw new IllegalArgumentException("'" + text + "' is not a whole number from 0 up");
    }
    return Integer.parseInt(text);
  }
}
