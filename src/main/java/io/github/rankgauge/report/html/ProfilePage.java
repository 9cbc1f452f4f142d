package io.github.rankgauge.report.html;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.profile.Statistic;
import io.github.rankgauge.report.Tables;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A profile's losses and flame graph as HTML. */
public final class ProfilePage {
  private static final int MOST_NODES = 50_000;
  private static final int LOSSES = 10;

  private ProfilePage() {}

  /** A page of its own. */
  public static void write(Profile profile, Writer out) throws IOException {
    Html page = new Html("Profile");
    addTo(page, profile);
    page.writeTo(out);
  }

  static void addTo(Html page, Profile profile) throws IOException {
    List<List<String>> losses =
        profile.imbalances().stream().limit(LOSSES).map(uneven -> rowOf(profile, uneven)).toList();
    if (!losses.isEmpty()) {
      page.add("h2", "What balancing would save");
      page.addTable(
          List.of("Function", "#Saving", "#Mean", "#Most", "#On rank", "Called from"), losses);
    }
    page.add("h2", "Flame graph");
    page.add("p", profile.toString().lines().findFirst().orElse(""));
    int[] nodes = heaviest(profile);
    if (nodes.length < profile.size()) {
      page.add(
          "p",
          Units.format("It has the %,d heaviest of the %,d nodes.", nodes.length, profile.size()));
    }
    // No tag can begin within the data.
    page.addMarkup(
        "<script type=\"application/json\" id=\"flame-data\">"
            + dataOf(profile, nodes).replace("<", "\\u003c")
            + "</script>");
    page.addMarkup(Html.resource("flame.html"));
  }

  private static List<String> rowOf(Profile profile, Profile.Imbalance uneven) {
    Statistic work = uneven.work();
    return List.of(
        Tables.placeOf(profile, uneven),
        profile.format(uneven.saving()),
        profile.format(work.mean()),
        profile.format((double) work.max()),
        Integer.toString(work.maxRank()),
        Tables.callersOf(profile, uneven.node())
            .mapToObj(profile::frame)
            .collect(Collectors.joining(" \u2190 ")));
  }

  /** In their order. With ties the earlier stay, so that each has its parent. */
  private static int[] heaviest(Profile profile) {
    long[] sums =
        IntStream.range(0, profile.size())
            .mapToLong(node -> profile.inclusive(node).sum())
            .toArray();
    long least =
        Arrays.stream(sums)
            .sorted()
            .skip(Math.max(0, sums.length - MOST_NODES))
            .findFirst()
            .orElse(0);
    return IntStream.concat(
            IntStream.range(0, sums.length).filter(node -> sums[node] > least),
            IntStream.range(0, sums.length).filter(node -> sums[node] == least))
        .limit(MOST_NODES)
        .sorted()
        .toArray();
  }

  private static String dataOf(Profile profile, int[] nodes) throws IOException {
    Map<String, Integer> names = new LinkedHashMap<>();
    List<long[]> rows = new ArrayList<>();
    for (int node : nodes) {
      Statistic all = profile.inclusive(node);
      boolean waits = all.sum() > 0 && profile.inclusive(node, Profile.WORK).sum() == 0;
      Statistic coloured = waits ? all : profile.inclusive(node, Profile.WORK);
      rows.add(
          new long[] {
            Math.max(-1, Arrays.binarySearch(nodes, profile.parent(node))),
            names.computeIfAbsent(profile.frame(node), unseen -> names.size()),
            all.sum(),
            all.min(),
            all.minRank(),
            all.max(),
            all.maxRank(),
            Math.round(100 * coloured.excess() / (double) Math.max(1, coloured.max())),
            waits ? 1 : 0
          });
    }
    return new ObjectMapper()
        .writeValueAsString(
            new TreeMap<>(
                Map.of(
                    "unit",
                    profile.unit(),
                    "ranks",
                    profile.ranks(),
                    "names",
                    names.keySet(),
                    "nodes",
                    rows)));
  }
}
