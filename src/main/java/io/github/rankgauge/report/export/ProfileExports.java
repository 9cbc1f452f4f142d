package io.github.rankgauge.report.export;

import com.fasterxml.jackson.core.JsonGenerator;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.profile.CallTree;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.storage.JsonFile;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A profile's sums over the ranks, in other tools' text formats. */
public final class ProfileExports {
  private static final Pattern SEPARATOR = Pattern.compile("[;\\r\\n]");

  private ProfileExports() {}

  /**
   * A line for each stack. The format cannot hold a semicolon or a line break, so those become _.
   */
  public static void writeCollapsed(Profile profile, Writer out) throws IOException {
    for (int node : sampled(profile)) {
      out.write(
          stackOf(profile, node).stream()
              .map(frame -> SEPARATOR.matcher(frame).replaceAll("_"))
              .collect(Collectors.joining(";")));
      out.write(" " + profile.exclusive(node).sum() + "\n");
    }
  }

  /** For speedscope.app. */
  public static void writeSpeedscope(Profile profile, Writer out) throws IOException {
    Map<String, Integer> frames = new LinkedHashMap<>();
    int[] nodes = sampled(profile);
    try (JsonGenerator json = JsonFile.begin(out)) {
      json.writeStringField("$schema", "https://www.speedscope.app/file-format-schema.json");
      json.writeStringField("exporter", "rankgauge");
      json.writeArrayFieldStart("profiles");
      json.writeStartObject();
      json.writeStringField("type", "sampled");
      json.writeStringField("name", "The sum of " + Units.count(profile.ranks(), "rank"));
      json.writeStringField("unit", profile.isTime() ? profile.unit() : "none");
      json.writeNumberField("startValue", 0);
      json.writeNumberField("endValue", profile.inclusive(CallTree.ROOT).sum());
      json.writeArrayFieldStart("samples");
      for (int node : nodes) {
        int[] stack =
            stackOf(profile, node).stream()
                .mapToInt(frame -> frames.computeIfAbsent(frame, unseen -> frames.size()))
                .toArray();
        json.writeArray(stack, 0, stack.length);
      }
      json.writeEndArray();
      json.writeFieldName("weights");
      json.writeArray(
          Arrays.stream(nodes).mapToLong(node -> profile.exclusive(node).sum()).toArray(),
          0,
          nodes.length);
      json.writeEndObject();
      json.writeEndArray();
      json.writeObjectFieldStart("shared");
      json.writeArrayFieldStart("frames");
      for (String frame : frames.keySet()) {
        json.writeStartObject();
        json.writeStringField("name", frame);
        json.writeEndObject();
      }
    }
    out.write('\n');
  }

  /** The nodes with a value of their own. */
  static int[] sampled(Profile profile) {
    return IntStream.range(0, profile.size())
        .filter(node -> profile.exclusive(node).sum() > 0)
        .toArray();
  }

  /** Never empty, which these formats forbid. */
  static List<String> stackOf(Profile profile, int node) {
    return node == CallTree.ROOT ? List.of(profile.frame(node)) : profile.path(node);
  }
}
