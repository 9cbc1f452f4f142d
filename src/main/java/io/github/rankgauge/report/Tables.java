package io.github.rankgauge.report;

import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.environment.Environment;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.measure.Comparison;
import io.github.rankgauge.metrics.Model;
import io.github.rankgauge.metrics.Totals;
import io.github.rankgauge.profile.CallTree;
import io.github.rankgauge.profile.Profile;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** The headings and rows that the text and the pages have in common. */
public final class Tables {
  private static final int MOST_VALUES = 32;
  private static final int RANKS_WIDTH = 40;
  private static final int CALLERS = 3;

  private Tables() {}

  /** The region, its time and its resources. */
  public static String heading(Analysis analysis) {
    Totals totals = analysis.result().totals();
    int world = analysis.run().nodeOfRank().size();
    StringJoiner resources = new StringJoiner(", ");
    resources.add(
        (totals.numMpiRanks() < world ? Units.format("%,d of ", totals.numMpiRanks()) : "")
            + Units.count(world, "rank"));
    if (totals.numCpus() > totals.numMpiRanks()) {
      resources.add(Units.count(totals.numCpus(), "thread"));
    }
    if (totals.numGpus() > 0) {
      resources.add(Units.count(totals.numGpus(), "GPU"));
    }
    resources.add(Units.count(totals.numNodes(), "node"));
    return "%s%s on %s%s"
        .formatted(
            analysis.isWholeRun()
                ? ""
                : "region " + Printable.name(analysis.metrics().region()) + ": ",
            Units.time((double) totals.elapsedTime()),
            resources,
            analysis.metrics().model() == Model.HYBRID_V2
                ? ""
                : " (model " + analysis.metrics().model() + ")");
  }

  /** For each value of a fact: a star if there are several, the name, the ranks and the value. */
  public static List<List<String>> rowsOf(Environment environment) {
    List<List<String>> rows = new ArrayList<>();
    for (var fact : environment.facts().entrySet()) {
      List<Environment.Value> values = fact.getValue();
      String mark = values.size() > 1 ? "*" : "";
      String name = Printable.of(fact.getKey());
      for (Environment.Value value : values.subList(0, Math.min(MOST_VALUES, values.size()))) {
        String text =
            value.text().map(set -> Environment.format(fact.getKey(), set)).orElse("(unset)");
        rows.add(List.of(mark, name, value.ranks().shortened(RANKS_WIDTH), text));
      }
      if (values.size() > MOST_VALUES) {
        String more = Units.count(values.size() - MOST_VALUES, "more value");
        rows.add(List.of(mark, name, "", "and " + more + ": see --format json"));
      }
    }
    return rows;
  }

  /** A benchmark's result. */
  public static List<String> cellsOf(Comparison result) {
    return List.of(
        result.name() + (result.bytes() > 0 ? ", " + Units.bytes((double) result.bytes()) : ""),
        Units.seconds(result.seconds()),
        Units.format("%.0f%%", 100 * result.spread()),
        Units.seconds(result.yardstickSeconds()),
        Units.format("%.2f", result.ratio()),
        Units.format("%.2f-%.2f", result.ratioLow(), result.ratioHigh()),
        Units.bytes(result.allocatedBytes()));
  }

  /** A loss's function, and its line if that is known. */
  public static String placeOf(Profile profile, Profile.Imbalance loss) {
    return profile.frame(loss.node())
        + profile.lineOf(loss).map(line -> " at " + line.site()).orElse("");
  }

  /** The nearest callers of a node, the innermost first. */
  public static IntStream callersOf(Profile profile, int node) {
    return IntStream.iterate(
            profile.parent(node), caller -> caller > CallTree.ROOT, profile::parent)
        .limit(CALLERS);
  }
}
