package io.github.rankgauge.profile.internal;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files in which a profiled job's nodes save their ranks' trees, beside their snapshots. */
public final class NodeStacks {
  private static final Pattern NAME = Pattern.compile("snapshot-(\\p{XDigit}+)-\\d+\\.stacks");

  private NodeStacks() {}

  /** Those in a folder whose job's id begins so. */
  public static List<Path> in(Path folder, String idStart) {
    return Arrays.stream(Objects.requireNonNullElse(folder.toFile().list(), new String[0]))
        .sorted()
        .filter(name -> NAME.matcher(name).matches() && name.startsWith("snapshot-" + idStart))
        .map(folder::resolve)
        .toList();
  }

  /** Empty for any other file. */
  public static Optional<String> jobOf(Path file) {
    Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
    return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
  }
}
