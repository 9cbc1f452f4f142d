package io.github.rankgauge.report;

import io.github.rankgauge.internal.Units;
import java.util.regex.Pattern;

/** Fits text to a terminal. */
public final class Texts {
  static final int WIDTH = 80;
  static final int NAME_WIDTH = 26;

  // Control characters would act on the terminal, and these format characters reorder the line.
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");
  private static final Pattern FULL_LINE =
      Pattern.compile("(.{1," + WIDTH + "})(?: (?![0-9]+\\.$)|$)");

  private Texts() {}

  /** Someone's text, on one line and with no effect on the terminal. */
  public static String printable(String text) {
    return UNPRINTABLE.matcher(text).replaceAll("?");
  }

  /** Printable, and cut in the middle if too long, since names often differ only at one end. */
  static String shortened(String text, int width) {
    int[] letters = printable(text).codePoints().toArray();
    if (letters.length <= width) {
      return printable(text);
    }
    int tail = (width - 2) / 2;
    return new String(letters, 0, width - 2 - tail)
        + ".."
        + new String(letters, letters.length - tail, tail);
  }

  /** A formatted line, with its line break. */
  static String line(String pattern, Object... arguments) {
    return Units.format(pattern, arguments).stripTrailing() + "\n";
  }

  /** A paragraph as lines, each with its line break. */
  static String wrapped(String paragraph) {
    return FULL_LINE.matcher(paragraph).replaceAll("$1\n");
  }
}
