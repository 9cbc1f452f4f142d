package io.github.rankgauge.tune;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.mpi.internal.CollectiveKind;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Open MPI's dynamic rules, in the form that every version from 4.1 on reads. */
final class OpenMpiRules {
  private static final String DEFAULT = "0 0 0";

  private OpenMpiRules() {}

  /** {@code remarks} become comments. */
  static void write(List<Rule> rules, List<String> remarks, Writer out) throws IOException {
    for (String remark : remarks) {
      out.write("# " + Printable.of(remark) + "\n");
    }
    Map<CollectiveKind, List<Rule>> byTarget =
        rules.stream()
            .collect(
                Collectors.groupingBy(
                    rule -> rule.series().target(), TreeMap::new, Collectors.toList()));
    out.write(byTarget.size() + " # collectives\n");
    for (Map.Entry<CollectiveKind, List<Rule>> collective : byTarget.entrySet()) {
      Map<Integer, Map<Long, String>> blocks = blocksOf(collective.getValue());
      out.write(
          CollectiveFacts.openMpiId(collective.getKey()) + " # " + collective.getKey() + "\n");
      out.write(blocks.size() + " # communicator sizes\n");
      for (Map.Entry<Integer, Map<Long, String>> block : blocks.entrySet()) {
        out.write(block.getKey() + " # ranks\n");
        out.write(block.getValue().size() + " # rules: size, algorithm, fan-out, segment size\n");
        for (Map.Entry<Long, String> line : block.getValue().entrySet()) {
          out.write(line.getKey() + " " + line.getValue() + "\n");
        }
      }
    }
  }

  /**
   * A block holds up to the next one, and the first also below itself. So the default stands before
   * and after each, and a rule reaches no number of ranks that was not measured.
   */
  private static Map<Integer, Map<Long, String>> blocksOf(List<Rule> rules) {
    Map<Integer, Map<Long, String>> blocks = new TreeMap<>();
    for (Rule rule : rules) {
      int ranks = rule.series().ranks();
      blocks.putIfAbsent(1, untuned());
      blocks.putIfAbsent(ranks + 1, untuned());
      Map<Long, String> lines = blocks.computeIfAbsent(ranks, any -> untuned());
      long scale = Math.max(1, CollectiveFacts.blocksInRuleSize(rule.series().target(), ranks));
      Candidate chosen = rule.candidate();
      lines.put(
          scale * rule.least(), chosen.id() + " " + chosen.fanout() + " " + chosen.segmentSize());
      if (rule.most() < Long.MAX_VALUE) {
        lines.putIfAbsent(scale * (rule.most() + 1), DEFAULT);
      }
    }
    return blocks;
  }

  private static Map<Long, String> untuned() {
    return new TreeMap<>(Map.of(0L, DEFAULT));
  }
}
