package io.github.rankgauge.run.io;

import io.github.rankgauge.internal.IoErrors;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.run.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The profile in a run's folder. */
public final class ProfileOfRun {
  /** Copying a folder changes its files' times, in any order. */
  private static final long COPYING_MILLIS = 2000;

  private ProfileOfRun() {}

  /** Where the profile of a run's folder or file would be. */
  public static Path beside(Path run) {
    return sibling(run, "profile$1.json");
  }

  /** That of a run, if it has one. One that cannot be read is a warning. */
  public static Optional<Profile> read(Path input, Run run, Consumer<String> warn) {
    // Under 'rankgauge probe', nothing has merged the ranks' trees.
    Path file =
        (run.origin().mayHaveStacks()
                ? Stream.of(stacksBeside(input), beside(input))
                : Stream.of(beside(input)))
            .filter(any -> !any.equals(RunFile.locate(input)) && Files.isRegularFile(any))
            .filter(any -> !run.origin().job().isEmpty() || !isOlder(any, RunFile.locate(input)))
            .findFirst()
            .orElse(null);
    if (file == null || !run.complete()) {
      return Optional.empty();
    }
    try {
      return Optional.of(Profile.read(List.of(file), warning -> {}))
          .filter(profile -> profile.ranks() == run.nodeOfRank().size());
    } catch (IOException | OutOfMemoryError unreadable) {
      warn.accept("the profile is left out: " + unreadable.getMessage());
      return Optional.empty();
    }
  }

  /**
   * The first release's runs have no job's id, and an earlier run's profile may lie beside them.
   */
  private static boolean isOlder(Path profile, Path run) {
    return profile.toFile().lastModified() < run.toFile().lastModified() - COPYING_MILLIS;
  }

  /** Likewise for a new run, whose ranks' trees it replaces with their merge. */
  public static Optional<Profile> merge(Path runFile, Run run, Consumer<String> warn) {
    Optional<Profile> profile = read(runFile, run, warn);
    try {
      if (profile.isPresent()) {
        profile.get().save(beside(runFile));
        Files.deleteIfExists(stacksBeside(runFile));
      }
    } catch (IOException failure) {
      warn.accept("cannot write " + beside(runFile) + ": " + IoErrors.of(failure));
    }
    return profile;
  }

  private static Path stacksBeside(Path run) {
    return sibling(run, "stacks$1.bin");
  }

  // An earlier run and its profile have the same number.
  private static Path sibling(Path run, String name) {
    Path file = RunFile.locate(run);
    return file.resolveSibling(
        String.valueOf(file.getFileName()).replaceFirst("^run((?:\\.[0-9]+)?)\\.json$", name));
  }
}
