package io.github.rankgauge.report.text;

import io.github.rankgauge.internal.Units;
import java.util.regex.Pattern;

/** Fits text to a terminal. */
final class Lines {
  static final int WIDTH = 80;

  private static final String INDENT = "  ";
  private static final Pattern FULL_LINE = lineOf(WIDTH);
  private static final Pattern INDENTED_LINE = lineOf(WIDTH - INDENT.length());

  private Lines() {}

  /** A formatted line, with its line break. */
  static String line(String pattern, Object... arguments) {
    return Units.format(pattern, arguments).stripTrailing() + "\n";
  }

  /** A paragraph as lines, each with its line break. */
  static String wrapped(String paragraph) {
    return FULL_LINE.matcher(paragraph).replaceAll("$1\n");
  }

  /** As {@link #wrapped}, with a margin. */
  static String indented(String paragraph) {
    return INDENTED_LINE.matcher(paragraph).replaceAll(INDENT + "$1\n");
  }

  private static Pattern lineOf(int width) {
    return Pattern.compile("(.{1," + width + "})(?: (?![0-9]+\\.$)|$)");
  }
}
