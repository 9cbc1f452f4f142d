package io.github.rankgauge.report.html;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** Lines over a logarithmic x axis. A point that the axes cannot show is left out. */
final class LineChart {
  private static final double WIDTH = 520;
  private static final double HEIGHT = 280;
  private static final double LEFT = 72;
  private static final double RIGHT = WIDTH - 28;
  private static final double TOP = 10;
  private static final double BOTTOM = HEIGHT - 24;
  private static final int TICKS = 6;

  private final String title;
  private final Axis across;
  private final Axis upward;
  private final Map<String, List<Spot>> lines = new LinkedHashMap<>();

  /** {@code base} is that of its logarithm; with 0 it is linear, and begins at 0. */
  record Axis(double base, DoubleFunction<String> label) {
    double place(double value) {
      return base == 0 ? value : Math.log(value) / Math.log(base);
    }

    double value(double place) {
      return base == 0 ? place : Math.pow(base, place);
    }

    /** Evenly spaced places, from at most the least to at least the largest. */
    double[] ticks(DoubleSummaryStatistics places) {
      // Rounding must not push a power of the base beyond itself.
      double low = base == 0 ? 0 : Math.floor(places.getMin() + 1e-9);
      double span = Math.max(places.getMax() - low - 1e-9, 1);
      double step =
          base == 0
              ? Math.pow(2, Math.ceil(Math.log(span / TICKS) / Math.log(2)))
              : Math.ceil(span / TICKS);
      return IntStream.rangeClosed(0, (int) Math.ceil(span / step))
          .mapToDouble(tick -> low + tick * step)
          .toArray();
    }
  }

  private record Spot(double x, double y) {}

  LineChart(String title, Axis across, Axis upward) {
    this.title = title;
    this.across = across;
    this.upward = upward;
  }

  void add(String line, double x, double y) {
    Spot spot = new Spot(across.place(x), upward.place(y));
    if (Double.isFinite(spot.x) && Double.isFinite(spot.y)) {
      lines.computeIfAbsent(line, first -> new ArrayList<>()).add(spot);
    }
  }

  /** Empty if there is no point. */
  String markup() {
    List<Spot> all = lines.values().stream().flatMap(List::stream).toList();
    if (all.isEmpty()) {
      return "";
    }
    double[] xs = across.ticks(all.stream().mapToDouble(Spot::x).summaryStatistics());
    double[] ys = upward.ticks(all.stream().mapToDouble(Spot::y).summaryStatistics());
    DoubleUnaryOperator toX = scale(xs, LEFT, RIGHT);
    DoubleUnaryOperator toY = scale(ys, BOTTOM, TOP);
    Svg svg = new Svg(WIDTH, HEIGHT, title);
    for (double x : xs) {
      svg.line(toX.applyAsDouble(x), TOP, toX.applyAsDouble(x), BOTTOM, "grid");
      svg.text(toX.applyAsDouble(x), HEIGHT - 6, "middle", across.label.apply(across.value(x)));
    }
    for (double y : ys) {
      svg.line(LEFT, toY.applyAsDouble(y), RIGHT, toY.applyAsDouble(y), "grid");
      svg.text(LEFT - 8, toY.applyAsDouble(y) + 4, "end", upward.label.apply(upward.value(y)));
    }
    int index = 0;
    for (Map.Entry<String, List<Spot>> line : lines.entrySet()) {
      String colour = Svg.colour(index++);
      Spot before = line.getValue().get(0);
      for (Spot spot : line.getValue()) {
        double x = toX.applyAsDouble(spot.x);
        double y = toY.applyAsDouble(spot.y);
        svg.line(toX.applyAsDouble(before.x), toY.applyAsDouble(before.y), x, y, colour);
        svg.dot(
            x,
            y,
            colour,
            line.getKey()
                + ", "
                + across.label.apply(across.value(spot.x))
                + ": "
                + upward.label.apply(upward.value(spot.y)));
        before = spot;
      }
    }
    return svg.asFigure(title, List.copyOf(lines.keySet()));
  }

  private static DoubleUnaryOperator scale(double[] ticks, double from, double to) {
    return place -> from + (to - from) * (place - ticks[0]) / (ticks[ticks.length - 1] - ticks[0]);
  }
}
