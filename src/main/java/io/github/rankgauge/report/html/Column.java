package io.github.rankgauge.report.html;

/**
 * A table's column.
 *
 * @param meaning in plain words, under the heading; empty if the heading is plain itself
 * @param style a class of page.css
 * @param prefix what stands before each cell that is not empty
 */
record Column(String heading, String meaning, String style, String prefix) {
  static Column text(String heading, String meaning) {
    return new Column(heading, meaning, "", "");
  }

  static Column code(String heading, String meaning) {
    return new Column(heading, meaning, "code", "");
  }

  static Column figure(String heading, String meaning) {
    return new Column(heading, meaning, "figure", "");
  }

  /** A figure that is estimated from samples. */
  static Column sampled(String heading, String meaning) {
    return new Column(heading, meaning + "; from samples", "figure", "\u2248\u00a0");
  }
}
