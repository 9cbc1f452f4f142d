package io.github.rankgauge.profile;

import com.fasterxml.jackson.core.JsonGenerator;
import io.github.rankgauge.storage.FileFormat;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A merged profile's file; see docs/files.md. */
final class ProfileFile {
  static final FileFormat FORMAT = new FileFormat("rankgauge-profile", 1);

  private static final List<String> SIDES = List.of("inclusive", "exclusive");
  private static final int IMBALANCES = 100;

  private ProfileFile() {}

  static void write(Profile profile, Writer out) throws IOException {
    // With no time in MPI, the work equals the first metric.
    List<String> others =
        profile.metrics().stream()
            .skip(1)
            .filter(metric -> profile.inMpi() > 0 || !metric.equals(Profile.WORK))
            .toList();
    try (JsonGenerator json = FORMAT.begin(out)) {
      json.writeNumberField("ranks", profile.ranks());
      json.writeStringField("unit", profile.unit());
      json.writeNumberField("inMpi", profile.inMpi());
      json.writeArrayFieldStart("losses");
      for (Profile.Imbalance uneven : profile.imbalances().stream().limit(IMBALANCES).toList()) {
        json.writeStartObject();
        json.writeNumberField("node", uneven.node());
        json.writeStringField("frame", profile.frame(uneven.node()));
        json.writeNumberField("saving", uneven.saving());
        json.writeNumberField("rank", uneven.work().maxRank());
        json.writeStringField("site", profile.lineOf(uneven).map(SourceLine::site).orElse(null));
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeArrayFieldStart("lines");
      for (SourceLine line : profile.lines()) {
        json.writeStartObject();
        json.writeStringField("file", line.file());
        json.writeNumberField("line", line.line());
        json.writeStringField("function", line.function());
        writeStatistic(json, "exclusive", line.exclusive());
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeArrayFieldStart("nodes");
      json.setPrettyPrinter(null);
      for (int node = 0; node < profile.size(); node++) {
        writeNode(json, profile, node, others);
      }
      json.writeEndArray();
    }
    out.write('\n');
  }

  static Profile read(JsonValue top) throws UnreadableFileException {
    List<JsonValue> nodes = top.get("nodes").elements();
    long ranks = top.get("ranks").count();
    if (nodes.isEmpty()
        || nodes.size() > CallTree.MOST_NODES
        || ranks < 1
        || ranks > Integer.MAX_VALUE) {
      throw top.get("nodes").damage("or ranks is empty, or past its limit");
    }
    Set<String> others =
        new LinkedHashSet<>(nodes.get(0).get("metrics").orEmpty().members().keySet());
    boolean hasWork = others.remove(Profile.WORK);
    List<String> metrics =
        Stream.of(Set.of(top.get("unit").text()), others, Set.of(Profile.WORK))
            .flatMap(Set::stream)
            .toList();
    CallTree tree = new CallTree();
    for (int node = 1; node < nodes.size(); node++) {
      long parent = nodes.get(node).get("parent").count();
      if (parent >= node || tree.child((int) parent, nodes.get(node).get("frame").text()) != node) {
        throw nodes.get(node).damage("comes before its parent, or repeats a sibling");
      }
    }
    List<Statistics> statistics = new ArrayList<>();
    for (int i = 0; i < 2 * metrics.size(); i++) {
      String metric = metrics.get(i / 2);
      Statistics all = new Statistics((int) ranks, new long[Statistics.ROW * nodes.size()]);
      for (int node = 0; node < nodes.size(); node++) {
        boolean first = i < 2 || (metric.equals(Profile.WORK) && !hasWork);
        JsonValue one =
            (first ? nodes.get(node) : nodes.get(node).get("metrics").get(metric))
                .get(SIDES.get(i % 2));
        readStatistic(one, all, node);
      }
      statistics.add(all);
    }
    return new Profile(
        tree, (int) ranks, metrics, statistics, readLines(top.get("lines"), (int) ranks));
  }

  private static List<SourceLine> readLines(JsonValue list, int ranks)
      throws UnreadableFileException {
    List<SourceLine> lines = new ArrayList<>();
    Statistics cost = new Statistics(ranks, new long[Statistics.ROW]);
    for (JsonValue line : list.elementsOrNone()) {
      readStatistic(line.get("exclusive"), cost, 0);
      int number = (int) Math.min(line.get("line").count(), Integer.MAX_VALUE);
      lines.add(
          new SourceLine(line.get("file").text(), number, line.get("function").text(), cost.of(0)));
    }
    return List.copyOf(lines);
  }

  private static void readStatistic(JsonValue one, Statistics into, int node)
      throws UnreadableFileException {
    into.set(
        node,
        one.get("sum").count(),
        one.get("min").count(),
        one.get("max").count(),
        one.get("stddev").amount(),
        (int) one.get("minRank").countOr(0),
        (int) one.get("maxRank").countOr(0));
  }

  private static void writeNode(JsonGenerator json, Profile profile, int node, List<String> others)
      throws IOException {
    json.writeStartObject();
    json.writeNumberField("parent", profile.parent(node));
    json.writeStringField("frame", profile.frame(node));
    writeSides(json, profile, node, profile.unit());
    if (!others.isEmpty()) {
      json.writeObjectFieldStart("metrics");
      for (String metric : others) {
        json.writeObjectFieldStart(metric);
        writeSides(json, profile, node, metric);
        json.writeEndObject();
      }
      json.writeEndObject();
    }
    json.writeEndObject();
    json.writeRaw('\n');
  }

  private static void writeSides(JsonGenerator json, Profile profile, int node, String metric)
      throws IOException {
    writeStatistic(json, "inclusive", profile.inclusive(node, metric));
    writeStatistic(json, "exclusive", profile.exclusive(node, metric));
  }

  private static void writeStatistic(JsonGenerator json, String key, Statistic value)
      throws IOException {
    json.writeObjectFieldStart(key);
    json.writeNumberField("sum", value.sum());
    json.writeNumberField("mean", value.mean());
    json.writeNumberField("min", value.min());
    json.writeNumberField("max", value.max());
    json.writeNumberField("stddev", value.stddev());
    json.writeNumberField("minRank", value.minRank());
    json.writeNumberField("maxRank", value.maxRank());
    json.writeEndObject();
  }
}
