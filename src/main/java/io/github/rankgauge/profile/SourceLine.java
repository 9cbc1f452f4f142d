package io.github.rankgauge.profile;

/**
 * A line of the program's own code, and what it costs outside MPI, with the libraries that it
 * calls.
 *
 * @param file as the compiler knew it; for Java, the path of its package and its outermost class
 * @param function as in {@link Profile#frame}
 */
public record SourceLine(String file, int line, String function, Statistic exclusive) {
  private static final String SEPARATOR = "\0";

  /** Such as {@code solve.f90:12}. */
  public String site() {
    return file.substring(file.lastIndexOf('/') + 1) + ":" + line;
  }

  /** A library's line stands in only where the stack has none of the program's. */
  public boolean isOwnCode() {
    return !CodeFrame.isForeign(function);
  }

  /** The frame that stands for a line while trees are merged. */
  static String keyOf(String file, int line, String function) {
    return String.join(SEPARATOR, Integer.toString(line), file, function);
  }

  static SourceLine of(String key, Statistic exclusive) {
    String[] parts = key.split(SEPARATOR, 3);
    Packed.require(parts.length == 3, "a line has no file");
    return new SourceLine(parts[1], Integer.parseInt(parts[0]), parts[2], exclusive);
  }
}
