package io.github.rankgauge.internal;

import java.util.regex.Pattern;

/** Keeps someone's text from acting on a terminal. */
public final class Printable {
  // Control characters would act on the terminal, and these format characters reorder the line.
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");

  private Printable() {}

  /** The text on one line, with a question mark for each such character. */
  public static String of(String text) {
    return UNPRINTABLE.matcher(text).replaceAll("?");
  }
}
