package io.github.rankgauge.report.html;

import io.github.rankgauge.internal.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Columns of stacked times, side by side. */
final class StackedBarChart {
  private static final int HEIGHT = 200;
  private static final double TOP = 10;
  private static final double BOTTOM = HEIGHT - 24;
  private static final int FEWEST_SLOTS = 4;
  private static final int MOST_WITH_GAPS = 64;
  private static final double LEAST_PIXELS = 0.2;
  private static final Axis TIME =
      new Axis(Axis.Kind.LINEAR, nanos -> nanos == 0 ? "0" : Units.time(nanos));

  private final String title;
  private final List<Series> parts;
  private final List<Bar> bars = new ArrayList<>();

  private record Bar(String label, String tip, List<Double> nanos) {
    double total() {
      return nanos.stream().mapToDouble(part -> part).sum();
    }
  }

  StackedBarChart(String title, List<Series> parts) {
    this.title = title;
    this.parts = parts;
  }

  /** A time for each part, from the bottom up. */
  void add(String label, String tip, double... nanos) {
    bars.add(
        new Bar(label, tip, Arrays.stream(nanos).map(part -> Math.max(0, part)).boxed().toList()));
  }

  /** Empty if there is no time to show. */
  String markup() {
    double most = bars.stream().mapToDouble(Bar::total).max().orElse(0);
    if (most == 0) {
      return "";
    }
    Svg svg = new Svg(HEIGHT, title);
    Arrays.stream(TIME.ticks(0, most))
        .filter(tick -> tick <= most)
        .forEach(
            tick -> svg.level(BOTTOM - (BOTTOM - TOP) * tick / most, TIME.label().apply(tick)));
    double width = 1.0 / Math.max(FEWEST_SLOTS, bars.size());
    // Narrow columns overlap, or rounding would leave seams between them.
    double gap = bars.size() <= MOST_WITH_GAPS ? width / 8 : -width / 8;
    Set<Series> drawn = new HashSet<>();
    for (int i = 0; i < bars.size(); i++) {
      Bar bar = bars.get(i);
      double y = BOTTOM;
      for (int part = 0; part < parts.size(); part++) {
        Series series = parts.get(part);
        double height = (BOTTOM - TOP) * bar.nanos.get(part) / most;
        y -= height;
        if (height >= LEAST_PIXELS) {
          String tip = bar.tip + ", " + series.name() + ": " + Units.time(bar.nanos.get(part));
          svg.box(i * width + gap / 2, y, width - gap, height, series.style(), tip);
          drawn.add(series);
        }
      }
    }
    svg.labelsAcross(
        IntStream.range(0, bars.size()).mapToDouble(i -> (i + 0.5) * width).toArray(),
        bars.stream().map(Bar::label).toList(),
        HEIGHT - 6);
    return svg.asFigure(title, parts.stream().filter(drawn::contains).toList());
  }
}
