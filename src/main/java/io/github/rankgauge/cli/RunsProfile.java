package io.github.rankgauge.cli;

import io.github.rankgauge.internal.Causes;
import io.github.rankgauge.monitor.internal.Run;
import io.github.rankgauge.monitor.internal.RunFile;
import io.github.rankgauge.profile.Profile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The profile in a run's folder. */
final class RunsProfile {
  private RunsProfile() {}

  /** Where the profile of a run's folder or file would be. */
  static Path beside(Path run) {
    return sibling(run, "profile$1.json");
  }

  /** That of a run, if it has one. One that cannot be read is a warning. */
  static Optional<Profile> read(Path input, Run run, PrintWriter err) {
    // Under 'rankgauge probe', nothing has merged the ranks' trees.
    Path file =
        Stream.of(stacksBeside(input), beside(input))
            .filter(any -> !any.equals(RunFile.locate(input)) && Files.isRegularFile(any))
            .findFirst()
            .orElse(null);
    if (file == null || !run.origin().mayHaveProfile()) {
      return Optional.empty();
    }
    try {
      return Optional.of(Profile.read(List.of(file), warning -> {}))
          .filter(profile -> profile.ranks() == run.nodeOfRank().size());
    } catch (IOException | OutOfMemoryError unreadable) {
      Main.tell(err, "warning: the profile is left out: " + unreadable.getMessage());
      return Optional.empty();
    }
  }

  /** Likewise for a new run, whose ranks' trees it replaces with their merge. */
  static Optional<Profile> merge(Path runFile, Run run, PrintWriter err) {
    Optional<Profile> profile = read(runFile, run, err);
    try {
      if (profile.isPresent()) {
        profile.get().save(beside(runFile));
        Files.deleteIfExists(stacksBeside(runFile));
      }
    } catch (IOException failure) {
      Main.tell(err, "cannot write " + beside(runFile) + ": " + Causes.of(failure));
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
