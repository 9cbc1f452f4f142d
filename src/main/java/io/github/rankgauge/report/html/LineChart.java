package io.github.rankgauge.report.html;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;

/** Lines through points. A point that the axes cannot show is left out. */
final class LineChart {
  private static final int HEIGHT = 280;
  private static final double TOP = 10;
  private static final double BOTTOM = HEIGHT - 26;

  private final String title;
  private final Axis xAxis;
  private final Axis yAxis;
  private final Map<Series, List<DataPoint>> lines = new LinkedHashMap<>();

  private record DataPoint(double x, double y) {}

  LineChart(String title, Axis xAxis, Axis yAxis) {
    this.title = title;
    this.xAxis = xAxis;
    this.yAxis = yAxis;
  }

  void add(Series line, double x, double y) {
    if (Double.isFinite(xAxis.place(x)) && Double.isFinite(yAxis.place(y))) {
      lines.computeIfAbsent(line, first -> new ArrayList<>()).add(new DataPoint(x, y));
    }
  }

  /** Charts beside each other, where there is room. */
  static String sideBySide(LineChart left, LineChart right) {
    String both = left.markup() + right.markup();
    return both.isEmpty() ? "" : "<div class=\"plots\">" + both + "</div>";
  }

  /** Empty if there is no point. */
  private String markup() {
    if (lines.isEmpty()) {
      return "";
    }
    double[] xs = ticksOf(xAxis, DataPoint::x);
    double[] ys = ticksOf(yAxis, DataPoint::y);
    DoubleUnaryOperator toX = scale(xAxis, xs, 0, 1);
    DoubleUnaryOperator toY = scale(yAxis, ys, BOTTOM, TOP);
    Svg svg = new Svg(HEIGHT, title);
    double[] places = Arrays.stream(xs).map(toX).toArray();
    Arrays.stream(places).forEach(x -> svg.line(x, TOP, x, BOTTOM, "rule"));
    svg.labelsAcross(places, Arrays.stream(xs).mapToObj(xAxis.label()).toList(), HEIGHT - 6);
    Arrays.stream(ys).forEach(y -> svg.level(toY.applyAsDouble(y), yAxis.label().apply(y)));
    lines.forEach(
        (series, points) -> {
          DataPoint before = points.get(0);
          for (DataPoint point : points) {
            double x = toX.applyAsDouble(point.x);
            double y = toY.applyAsDouble(point.y);
            svg.line(
                toX.applyAsDouble(before.x), toY.applyAsDouble(before.y), x, y, series.style());
            String value = xAxis.label().apply(point.x) + ": " + yAxis.label().apply(point.y);
            svg.dot(x, y, series.style(), series.name() + ", " + value);
            before = point;
          }
        });
    return svg.asFigure(title, List.copyOf(lines.keySet()));
  }

  private double[] ticksOf(Axis axis, ToDoubleFunction<DataPoint> value) {
    DoubleSummaryStatistics all =
        lines.values().stream().flatMap(List::stream).mapToDouble(value).summaryStatistics();
    return axis.ticks(all.getMin(), all.getMax());
  }

  private static DoubleUnaryOperator scale(Axis axis, double[] ticks, double from, double to) {
    double low = axis.place(ticks[0]);
    double span = axis.place(ticks[ticks.length - 1]) - low;
    return value -> from + (to - from) * (axis.place(value) - low) / span;
  }
}
