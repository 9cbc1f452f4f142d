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
  private final Axis xAxis;
  private final Axis yAxis;
  private final Map<String, List<DataPoint>> lines = new LinkedHashMap<>();

  /** {@code base} is that of its logarithm; with 0 it is linear, and begins at 0. */
  record Axis(double base, DoubleFunction<String> label) {
    double place(double value) {
      return base == 0 ? value : Math.log(value) / Math.log(base);
    }

    String labelAt(double place) {
      return label.apply(base == 0 ? place : Math.pow(base, place));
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

  private record DataPoint(double x, double y) {}

  LineChart(String title, Axis xAxis, Axis yAxis) {
    this.title = title;
    this.xAxis = xAxis;
    this.yAxis = yAxis;
  }

  void add(String line, double x, double y) {
    DataPoint point = new DataPoint(xAxis.place(x), yAxis.place(y));
    if (Double.isFinite(point.x) && Double.isFinite(point.y)) {
      lines.computeIfAbsent(line, first -> new ArrayList<>()).add(point);
    }
  }

  /** Empty if there is no point. */
  String markup() {
    List<DataPoint> all = lines.values().stream().flatMap(List::stream).toList();
    if (all.isEmpty()) {
      return "";
    }
    double[] xs = xAxis.ticks(all.stream().mapToDouble(DataPoint::x).summaryStatistics());
    double[] ys = yAxis.ticks(all.stream().mapToDouble(DataPoint::y).summaryStatistics());
    DoubleUnaryOperator toX = scale(xs, LEFT, RIGHT);
    DoubleUnaryOperator toY = scale(ys, BOTTOM, TOP);
    Svg svg = new Svg(WIDTH, HEIGHT, title);
    for (double x : xs) {
      svg.line(toX.applyAsDouble(x), TOP, toX.applyAsDouble(x), BOTTOM, "grid");
      svg.text(toX.applyAsDouble(x), HEIGHT - 6, "middle", xAxis.labelAt(x));
    }
    for (double y : ys) {
      svg.line(LEFT, toY.applyAsDouble(y), RIGHT, toY.applyAsDouble(y), "grid");
      svg.text(LEFT - 8, toY.applyAsDouble(y) + 4, "end", yAxis.labelAt(y));
    }
    int index = 0;
    for (Map.Entry<String, List<DataPoint>> line : lines.entrySet()) {
      String colour = Svg.colour(index++);
      DataPoint before = line.getValue().get(0);
      for (DataPoint point : line.getValue()) {
        double x = toX.applyAsDouble(point.x);
        double y = toY.applyAsDouble(point.y);
        svg.line(toX.applyAsDouble(before.x), toY.applyAsDouble(before.y), x, y, colour);
        String tip = line.getKey() + ", " + xAxis.labelAt(point.x) + ": " + yAxis.labelAt(point.y);
        svg.dot(x, y, colour, tip);
        before = point;
      }
    }
    return svg.asFigure(title, List.copyOf(lines.keySet()));
  }

  private static DoubleUnaryOperator scale(double[] ticks, double from, double to) {
    return place -> from + (to - from) * (place - ticks[0]) / (ticks[ticks.length - 1] - ticks[0]);
  }
}
