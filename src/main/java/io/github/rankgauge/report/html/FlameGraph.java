package io.github.rankgauge.report.html;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.internal.Units;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.profile.Statistic;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A profile's call paths, as flame.js draws them. */
final class FlameGraph {
  private static final int MOST_NODES = 50_000;
  private static final int NAME_WIDTH = 300;
  private static final List<Series> LEGEND =
      List.of(
          new Series("computing", "even over the ranks", "even-work"),
          new Series(
              "uneven computing", "the busiest rank has twice the average, or more", "uneven-work"),
          new Series("MPI", "even over the ranks", "even-mpi"),
          new Series("uneven MPI", "some ranks wait much longer", "uneven-mpi"));

  private FlameGraph() {}

  /** With as many of the heaviest nodes as fit into so many bytes. */
  static void addTo(Html page, Profile profile, int mostBytes) throws IOException {
    int[] nodes = heaviest(profile, MOST_NODES);
    String data = dataOf(profile, nodes);
    while (data.getBytes(StandardCharsets.UTF_8).length > mostBytes) {
      nodes = heaviest(profile, nodes.length * 2 / 3);
      data = dataOf(profile, nodes);
    }
    page.beginSection(
        "flame-graph",
        "Flame graph",
        "Each box is a function, and below it are the functions that it calls. Its width is its time on all ranks together, from samples. From left to right is no order in time.");
    page.addNote(
        profile.toString().lines().findFirst().orElse("")
            + (nodes.length < profile.size()
                ? Units.format(", of which the %,d heaviest are here.", nodes.length)
                : "."));
    page.addMarkup("<div class=\"flame\">" + data + Series.legendOf(LEGEND) + "</div>");
    page.useScripts("zoom.js", "flame.js");
  }

  /** In their order. With ties the earlier stay, so that each has its parent. */
  private static int[] heaviest(Profile profile, int most) {
    long[] sums =
        IntStream.range(0, profile.size())
            .mapToLong(node -> profile.inclusive(node).sum())
            .toArray();
    long least =
        Arrays.stream(sums).sorted().skip(Math.max(0, sums.length - most)).findFirst().orElse(0);
    return IntStream.concat(
            IntStream.range(0, sums.length).filter(node -> sums[node] > least),
            IntStream.range(0, sums.length).filter(node -> sums[node] == least))
        .limit(most)
        .sorted()
        .toArray();
  }

  private static String dataOf(Profile profile, int[] nodes) throws IOException {
    Map<String, Integer> names = new LinkedHashMap<>();
    return PageData.markup(
        json -> {
          json.writeStringField("unit", Printable.name(profile.unit()));
          json.writeNumberField("ranks", profile.ranks());
          json.writeArrayFieldStart("nodes");
          for (int node : nodes) {
            Statistic all = profile.inclusive(node);
            boolean inMpi = all.sum() > 0 && profile.inclusive(node, Profile.WORK).sum() == 0;
            Statistic coloured = inMpi ? all : profile.inclusive(node, Profile.WORK);
            long[] row = {
              Math.max(-1, Arrays.binarySearch(nodes, profile.parent(node))),
              names.computeIfAbsent(profile.frame(node), unseen -> names.size()),
              all.sum(),
              all.min(),
              all.minRank(),
              all.max(),
              all.maxRank(),
              Math.round(100 * coloured.excess() / (double) Math.max(1, coloured.max())),
              inMpi ? 1 : 0
            };
            json.writeArray(row, 0, row.length);
          }
          json.writeEndArray();
          json.writeArrayFieldStart("names");
          for (String name : names.keySet()) {
            json.writeString(
                Printable.shortened(name, NAME_WIDTH)
                    + JavaMpiNames.of(name).map(function -> " (" + function + ")").orElse(""));
          }
          json.writeEndArray();
        });
  }
}
