package io.github.rankgauge.report.html;

import io.github.rankgauge.internal.Units;
import java.util.List;
import java.util.StringJoiner;

/** A drawing for a page. Its colours are classes of page.css, so it follows the page's theme. */
final class Svg {
  static final int COLOURS = 8;

  private final StringBuilder markup = new StringBuilder();

  Svg(double width, double height, String description) {
    add(
        "<svg viewBox=\"0 0 %.0f %.0f\" role=\"img\" aria-label=\"%s\">",
        width, height, Html.escaped(description));
  }

  /** {@code tip} shows under the pointer. */
  void box(double x, double y, double width, double height, String style, String tip) {
    add(
        "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.2f\" height=\"%.2f\" class=\"%s\"><title>%s</title></rect>",
        x, y, Math.max(0, width), Math.max(0, height), style, Html.escaped(tip));
  }

  void dot(double x, double y, String style, String tip) {
    add(
        "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" class=\"%s\"><title>%s</title></circle>",
        x, y, style, Html.escaped(tip));
  }

  void line(double x, double y, double toX, double toY, String style) {
    add("<path d=\"M%.1f %.1fL%.1f %.1f\" class=\"%s\"/>", x, y, toX, toY, style);
  }

  /** {@code anchor} is start, middle or end. */
  void text(double x, double y, String anchor, String text) {
    add(
        "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>",
        x, y, anchor, Html.escaped(text));
  }

  /** The class of the nth series. */
  static String colour(int index) {
    return "c" + index % COLOURS;
  }

  /** The drawing under a title, with a key to each series that has a name. */
  String asFigure(String title, List<String> series) {
    StringJoiner key = new StringJoiner(" ");
    for (int i = 0; i < series.size(); i++) {
      String name = Html.escaped(series.get(i));
      if (!name.isEmpty()) {
        key.add("<span><span class=\"key %s\"></span>%s</span>".formatted(colour(i), name));
      }
    }
    return "<figure><figcaption>%s</figcaption>%s</svg><p class=\"faint\">%s</p></figure>"
        .formatted(Html.escaped(title), markup, key);
  }

  private void add(String pattern, Object... arguments) {
    markup.append(Units.format(pattern, arguments)).append('\n');
  }
}
