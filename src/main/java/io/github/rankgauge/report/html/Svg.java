package io.github.rankgauge.report.html;

import io.github.rankgauge.internal.Units;
import java.util.List;

/**
 * A drawing for a page. Places across it are shares of its width, and places down it are pixels, so
 * it fits any screen and its letters keep their size.
 */
final class Svg {
  /** The least widths in pixels of the three sizes of a chart in charts.css. */
  private static final int[] WIDTHS = {260, 400, 860};

  private static final int LETTER_WIDTH = 8;
  private static final int LABEL_GAP = 10;

  private final StringBuilder markup = new StringBuilder();

  Svg(int height, String description) {
    add("<svg height=\"%d\" role=\"img\" aria-label=\"%s\">", height, Html.escaped(description));
  }

  /** {@code tip} shows under the pointer. */
  void box(double x, double y, double width, double height, String style, String tip) {
    add(
        "<rect x=\"%.2f%%\" y=\"%.1f\" width=\"%.2f%%\" height=\"%.1f\" class=\"%s\"><title>%s</title></rect>",
        100 * x, y, 100 * width, height, style, Html.escaped(tip));
  }

  void dot(double x, double y, String style, String tip) {
    add(
        "<circle cx=\"%.2f%%\" cy=\"%.1f\" r=\"3\" class=\"%s\"><title>%s</title></circle>",
        100 * x, y, style, Html.escaped(tip));
  }

  void line(double x, double y, double toX, double toY, String style) {
    add(
        "<line x1=\"%.2f%%\" y1=\"%.1f\" x2=\"%.2f%%\" y2=\"%.1f\" class=\"%s\"/>",
        100 * x, y, 100 * toX, toY, style);
  }

  /** A line across the drawing, with its label on the left. */
  void level(double y, String label) {
    line(0, y, 1, y, "rule");
    add("<text x=\"-8\" y=\"%.1f\" text-anchor=\"end\">%s</text>", y + 4, Html.escaped(label));
  }

  /** Labels at rising places. Each size of the chart shows as many as it has room for. */
  void labelsAcross(double[] places, List<String> labels, double y) {
    int room = LABEL_GAP + LETTER_WIDTH * labels.stream().mapToInt(String::length).max().orElse(0);
    double[] free = new double[WIDTHS.length];
    for (int i = 0; i < places.length; i++) {
      StringBuilder sizes = new StringBuilder();
      for (int size = 0; size < WIDTHS.length; size++) {
        if (places[i] >= free[size]) {
          sizes.append(" size-").append(size);
          free[size] = places[i] + (double) room / WIDTHS[size];
        }
      }
      if (!sizes.isEmpty()) {
        add(
            "<text x=\"%.2f%%\" y=\"%.1f\" class=\"across%s\">%s</text>",
            100 * places[i], y, sizes, Html.escaped(labels.get(i)));
      }
    }
  }

  /** The drawing under a title, with a key to some series. */
  String asFigure(String title, List<Series> series) {
    return "<figure class=\"chart\">"
        + Html.element("figcaption", "", title)
        + "<div>"
        + markup
        + "</svg></div>"
        + (series.isEmpty() ? "" : Series.legendOf(series))
        + "</figure>";
  }

  private void add(String pattern, Object... arguments) {
    markup.append(Units.format(pattern, arguments)).append('\n');
  }
}
