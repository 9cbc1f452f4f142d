package io.github.rankgauge.report.html;

import java.util.List;
import java.util.stream.Collectors;

/**
 * What one colour of a chart stands for.
 *
 * @param meaning in plain words; may be empty
 * @param style a class of charts.css
 */
record Series(String name, String meaning, String style) {
  /** How many colours there are for series that are no {@link Colour}. */
  static final int COLOURS = 8;

  static Series numbered(int number, String name) {
    return new Series(name, "", "series-" + number % COLOURS);
  }

  static String legendOf(List<Series> all) {
    return all.stream()
        .map(
            series ->
                "<li><span class=\"key "
                    + series.style
                    + "\"></span>"
                    + Html.element("b", "", series.name)
                    + (series.meaning.isEmpty() ? "" : ": " + Html.escaped(series.meaning))
                    + "</li>")
        .collect(Collectors.joining("", "<ul class=\"legend\">", "</ul>"));
  }
}
