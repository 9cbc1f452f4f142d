package io.github.rankgauge.internal;

/** Writes words for a POSIX shell. */
public final class Shell {
  private Shell() {}

  /** The text as one word that the shell does nothing with. */
  public static String quoted(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }
}
