package io.github.rankgauge.report.html;

import io.github.rankgauge.internal.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Columns of stacked times, side by side. */
final class StackedBarChart {
  private static final double WIDTH = 1050;
  private static final double HEIGHT = 200;
  private static final double LEFT = 64;
  private static final double TOP = 10;
  private static final double BOTTOM = HEIGHT - 24;
  private static final double WIDEST = 200;
  private static final int LABELS = 12;
  private static final int TICKS = 6;

  private final String title;
  private final List<String> parts;
  private final List<Column> columns = new ArrayList<>();

  private record Column(String label, String tip, List<Double> nanos) {
    double total() {
      return nanos.stream().mapToDouble(part -> part).sum();
    }
  }

  StackedBarChart(String title, List<String> parts) {
    this.title = title;
    this.parts = parts;
  }

  /** A time for each part, from the bottom up. */
  void add(String label, String tip, double... nanos) {
    columns.add(
        new Column(
            label, tip, Arrays.stream(nanos).map(part -> Math.max(0, part)).boxed().toList()));
  }

  /** Empty if there is no time to show. */
  String markup() {
    double most = columns.stream().mapToDouble(Column::total).max().orElse(0);
    if (most == 0) {
      return "";
    }
    double width = Math.min(WIDEST, (WIDTH - LEFT) / columns.size());
    Svg svg = new Svg(WIDTH, HEIGHT, title);
    double power = Math.pow(10, Math.floor(Math.log10(most / TICKS)));
    double step =
        power
            * DoubleStream.of(1, 2, 5, 10)
                .filter(factor -> factor * power * TICKS >= most)
                .findFirst()
                .orElse(10);
    for (int tick = 0; tick * step <= most; tick++) {
      double y = BOTTOM - (BOTTOM - TOP) * tick * step / most;
      svg.line(LEFT, y, LEFT + width * columns.size(), y, "grid");
      svg.text(LEFT - 8, y + 4, "end", tick == 0 ? "0" : Units.time(tick * step));
    }
    int[] shown =
        IntStream.range(0, parts.size())
            .filter(part -> columns.stream().anyMatch(column -> column.nanos.get(part) > 0))
            .toArray();
    // Narrow columns overlap, or rounding would leave seams between them.
    double gap = width > 8 ? width / 8 : -0.6;
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      double x = LEFT + i * width;
      double y = BOTTOM;
      for (int part : shown) {
        double height = (BOTTOM - TOP) * column.nanos.get(part) / most;
        y -= height;
        svg.box(
            x + gap / 2,
            y,
            width - gap,
            height,
            Svg.colour(part),
            column.tip + ", " + parts.get(part) + ": " + Units.time(column.nanos.get(part)));
      }
      if (i % ((columns.size() - 1) / LABELS + 1) == 0) {
        svg.text(x + width / 2, HEIGHT - 6, "middle", column.label);
      }
    }
    // A part keeps its colour whichever others there are.
    return svg.asFigure(
        title,
        IntStream.range(0, parts.size())
            .mapToObj(part -> Arrays.binarySearch(shown, part) < 0 ? "" : parts.get(part))
            .toList());
  }
}
