package io.github.rankgauge.report;

import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.profile.SourceLine;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The text of a profile's line, where its file is at hand. */
public final class SourceText {
  /** Says how to get lines. */
  public static final String HINT =
      "The program has no source lines. Build with -g, and do not build again before the profile is read. That takes libdw.so.1 (Debian: libdw1).";

  /** A profile may come from someone else, and must not bring up any other file. */
  private static final Pattern SOURCE =
      Pattern.compile(
          "(?i).*\\.([ch](pp|xx|\\+\\+|u)?|cc|hh|cuh|in[cl]|[it]pp|tcc|f(or|pp|tn|\\d\\d)?|pyx?|java|rs|go)");

  private static final long LARGEST_FILE = 16 << 20;

  private SourceText() {}

  /** Whether {@link #HINT} would help: a sampled job has no line of the program's own. */
  public static boolean needsHint(Profile profile) {
    return !profile.unit().equals("samples")
        && profile.lines().stream().noneMatch(SourceLine::isOwnCode);
  }

  /** Empty if the file is not where it was, nor in the working folder or Maven's. */
  public static String of(SourceLine line, int width) {
    String name = line.file().substring(line.file().lastIndexOf('/') + 1);
    for (String place : List.of(line.file(), "src/main/java/" + line.file(), name)) {
      try {
        Path file = Path.of(place);
        if (SOURCE.matcher(name).matches()
            && Files.isRegularFile(file)
            && Files.size(file) <= LARGEST_FILE) {
          String text =
              new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                  .lines()
                  .skip(Math.max(0, line.line() - 1))
                  .findFirst()
                  .orElse("");
          return Printable.shortened(text.replace("\ufeff", "").replace('\t', ' ').strip(), width);
        }
      } catch (IOException | InvalidPathException unreadable) {
        return "";
      }
    }
    return "";
  }
}
