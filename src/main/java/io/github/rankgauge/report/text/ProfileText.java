package io.github.rankgauge.report.text;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.profile.CallTree;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.profile.SourceLine;
import io.github.rankgauge.profile.Statistic;
import io.github.rankgauge.report.SourceText;
import io.github.rankgauge.report.Tables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A profile's views for a terminal. */
public final class ProfileText {
  private static final String COLUMNS = "%9s %6s %9s %9s %5s  %s";
  private static final int FRAME_WIDTH = 90;
  private static final int SOURCE_WIDTH = 100;
  private static final int MOST_INDENT = 40;
  private static final int CALLERS = 3;

  private final Profile profile;
  private final int rows;
  private final double total;
  private final StringBuilder text = new StringBuilder();

  /** The views. */
  public enum View {
    /** The call paths whose uneven work makes the others wait. */
    LOSS,
    /** The heaviest callee of each heaviest callee. */
    HOT_PATH,
    /** The tree from its root. */
    TOP_DOWN,
    /** The functions by their own time, with their callers. */
    BOTTOM_UP,
    /** The source lines by their time, with the libraries that they call. */
    LINES
  }

  /** A view has at most so many rows. */
  public ProfileText(Profile profile, int rows) {
    this.profile = profile;
    this.rows = rows;
    total = (double) Math.max(1, profile.inclusive(CallTree.ROOT).sum());
    text.append(profile.toString().lines().findFirst().orElse("")).append('\n');
  }

  /** How to get source lines; empty for a profile that has some. */
  public static String hintFor(Profile profile) {
    if (profile.unit().equals("samples")) {
      return profile.lines().isEmpty() ? "These files have no source lines.\n" : "";
    }
    return SourceText.needsHint(profile) ? Lines.wrapped(SourceText.HINT) : "";
  }

  /** The total, and then those views. */
  public String of(List<View> views) {
    for (View view : views) {
      line("");
      switch (view) {
        case LOSS -> losses();
        case HOT_PATH -> tree("Hot path", hotPath());
        case TOP_DOWN -> tree("Top-down", heaviest());
        case BOTTOM_UP -> bottomUp();
        case LINES -> lines();
      }
    }
    return text.toString();
  }

  private void losses() {
    List<Profile.Imbalance> all = profile.imbalances();
    if (all.isEmpty()) {
      line(
          profile.ranks() == 1
              ? "Loss: one rank waits for no other."
              : profile.inclusive(CallTree.ROOT, Profile.WORK).sum() == 0
                  ? "Loss: this profile has only the time in MPI, so it shows who waits, and not for what."
                  : "Loss: no call path's uneven work costs as much as 1%% of the time.");
      return;
    }
    line("Loss: what balancing a call path's work over the ranks would save");
    line(COLUMNS, "saving", "share", "mean", "max", "rank", "");
    for (Profile.Imbalance uneven : all.stream().limit(rows).toList()) {
      row(
          uneven.saving(),
          uneven.saving() * profile.ranks(),
          uneven.work(),
          Printable.shortened(Tables.placeOf(profile, uneven), FRAME_WIDTH));
      Tables.callersOf(profile, uneven.node())
          .forEach(caller -> line("%44s  from %s", "", name(caller)));
    }
  }

  private void lines() {
    text.append(hintFor(profile));
    if (profile.lines().isEmpty()) {
      return;
    }
    line("Lines: each with the libraries that it calls, and without MPI");
    line(COLUMNS, "sum", "share", "mean", "max", "rank", "");
    for (SourceLine source : profile.lines().stream().limit(rows).toList()) {
      double sum = (double) source.exclusive().sum();
      row(
          sum,
          sum,
          source.exclusive(),
          Printable.shortened(source.site() + " in " + source.function(), FRAME_WIDTH));
      String code = SourceText.of(source, SOURCE_WIDTH);
      if (!code.isEmpty()) {
        line("%44s  %s", "", code);
      }
    }
  }

  /** The heaviest nodes make a tree, since none outweighs its parent. */
  private List<Integer> heaviest() {
    Comparator<Integer> heavier =
        Comparator.<Integer>comparingLong(node -> -profile.inclusive(node).sum())
            .thenComparing(node -> node);
    PriorityQueue<Integer> kept = new PriorityQueue<>(heavier.reversed());
    for (int node = 1; node < profile.size(); node++) {
      if ((double) profile.inclusive(node).sum() >= total / 1000) {
        kept.add(node);
      }
      if (kept.size() > rows) {
        kept.remove();
      }
    }
    Map<Integer, List<Integer>> children =
        kept.stream().sorted(heavier.reversed()).collect(Collectors.groupingBy(profile::parent));
    List<Integer> order = new ArrayList<>();
    for (Deque<Integer> stack = new ArrayDeque<>(List.of(CallTree.ROOT)); !stack.isEmpty(); ) {
      order.add(stack.pop());
      children.getOrDefault(order.get(order.size() - 1), List.of()).forEach(stack::push);
    }
    return order;
  }

  /** It goes on while one callee has at least half of its caller's time. */
  private List<Integer> hotPath() {
    int[] hottest = new int[profile.size()];
    for (int node = 1; node < profile.size(); node++) {
      int parent = profile.parent(node);
      long sum = profile.inclusive(node).sum();
      long rival = hottest[parent] == 0 ? 0 : profile.inclusive(hottest[parent]).sum();
      if (sum > rival
          && (parent == CallTree.ROOT || sum >= profile.inclusive(parent).sum() - sum)) {
        hottest[parent] = node;
      }
    }
    List<Integer> path =
        IntStream.iterate(hottest[CallTree.ROOT], node -> node != 0, node -> hottest[node])
            .boxed()
            .toList();
    return path.subList(Math.max(0, path.size() - rows), path.size());
  }

  private void tree(String title, List<Integer> nodes) {
    int above = nodes.isEmpty() ? 0 : profile.path(nodes.get(0)).size() - 1;
    line("%s, with callees%s", title, above > 0 ? ", below " + Units.count(above, "caller") : "");
    line(COLUMNS, "sum", "share", "mean", "max", "rank", "");
    Map<Integer, Integer> depths = new HashMap<>();
    for (int node : nodes) {
      int depth = depths.getOrDefault(profile.parent(node), -1) + 1;
      depths.put(node, depth);
      Statistic all = profile.inclusive(node);
      row(
          (double) all.sum(),
          (double) all.sum(),
          all,
          " ".repeat(Math.min(depth, MOST_INDENT)) + name(node));
    }
  }

  private void bottomUp() {
    line("Bottom-up: each function's own part, and its callers'");
    line("%9s %6s", "sum", "share");
    Map<String, Long> own = new HashMap<>();
    for (int node = 0; node < profile.size(); node++) {
      own.merge(profile.frame(node), profile.exclusive(node).sum(), Long::sum);
    }
    List<Map.Entry<String, Long>> functions = largest(own, (rows + CALLERS - 1) / CALLERS);
    Map<String, Map<String, Long>> callers =
        functions.stream().collect(Collectors.toMap(Map.Entry::getKey, any -> new HashMap<>()));
    for (int node = 1; node < profile.size(); node++) {
      Map<String, Long> ofFunction = callers.get(profile.frame(node));
      if (ofFunction != null && profile.parent(node) != CallTree.ROOT) {
        ofFunction.merge(
            profile.frame(profile.parent(node)), profile.exclusive(node).sum(), Long::sum);
      }
    }
    for (Map.Entry<String, Long> function : functions) {
      part(function, "");
      largest(callers.getOrDefault(function.getKey(), Map.of()), CALLERS)
          .forEach(caller -> part(caller, "  from "));
    }
  }

  private static List<Map.Entry<String, Long>> largest(Map<String, Long> sums, int count) {
    return sums.entrySet().stream()
        .filter(entry -> entry.getValue() > 0)
        .sorted(
            Map.Entry.<String, Long>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry.comparingByKey()))
        .limit(count)
        .toList();
  }

  private void part(Map.Entry<String, Long> function, String prefix) {
    double sum = (double) function.getValue();
    line(
        "%9s %5.1f%%  %s%s",
        profile.format(sum),
        100 * sum / total,
        prefix,
        Printable.shortened(function.getKey(), FRAME_WIDTH));
  }

  private void row(double amount, double overRanks, Statistic value, String label) {
    line(
        COLUMNS,
        profile.format(amount),
        Units.format("%.1f%%", 100 * overRanks / total),
        profile.format(value.mean()),
        profile.format((double) value.max()),
        value.maxRank(),
        label);
  }

  private String name(int node) {
    return Printable.shortened(profile.frame(node), FRAME_WIDTH);
  }

  private void line(String pattern, Object... arguments) {
    text.append(Lines.line(pattern, arguments));
  }
}
