package io.github.rankgauge.internal;

import java.util.regex.Pattern;

/** Keeps someone's text from acting on a terminal. */
public final class Printable {
  private static final int NAME_WIDTH = 26;

  // Control characters would act on the terminal, and these format characters reorder the line.
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");

  private Printable() {}

  /** The text on one line, with a question mark for each such character. */
  public static String of(String text) {
    return UNPRINTABLE.matcher(text).replaceAll("?");
  }

  /** Printable, and cut in the middle if too long, since names often differ only at one end. */
  public static String shortened(String text, int width) {
    int[] letters = of(text).codePoints().toArray();
    if (letters.length <= width) {
      return of(text);
    }
    int tail = (width - 2) / 2;
    return new String(letters, 0, width - 2 - tail)
        + ".."
        + new String(letters, letters.length - tail, tail);
  }

  /** A profile's frame, which loses its library in brackets before it is cut. */
  public static String frame(String text, int width) {
    return shortened(text.length() > width ? text.replaceFirst(" \\[[^ ]*]$", "") : text, width);
  }

  /** The name of a region, function or host, shortened to fit a table. */
  public static String name(String text) {
    return shortened(text, NAME_WIDTH);
  }
}
