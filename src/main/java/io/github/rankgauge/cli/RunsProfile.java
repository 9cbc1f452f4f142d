package io.github.rankgauge.cli;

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
  private static final String STACKS = "stacks.bin";

  /** Copying a folder gives its files new times, in any order. */
  private static final long COPYING_MILLIS = 2000;

  private RunsProfile() {}

  /** Where the profile of a run's folder or file would be. */
  static Path beside(Path run) {
    Path file = RunFile.locate(run);
    return file.resolveSibling(
        String.valueOf(file.getFileName()).replaceFirst("^run((\\.[0-9]+)?\\.json)$", "profile$1"));
  }

  /** That of a run, if it has one. One that cannot be read is a warning. */
  static Optional<Profile> read(Path input, Run run, PrintWriter err) {
    Path runFile = RunFile.locate(input);
    // Under 'rankgauge probe', nothing has merged the ranks' trees.
    Stream<Path> unmerged =
        Stream.of(runFile.resolveSibling(STACKS)).filter(any -> runFile.endsWith("run.json"));
    // A profile is written after its run, so an older one is an earlier run's.
    Path file =
        Stream.concat(unmerged, Stream.of(beside(input)))
            .filter(any -> !any.equals(runFile) && Files.isRegularFile(any))
            .filter(
                any ->
                    any.toFile().lastModified() >= runFile.toFile().lastModified() - COPYING_MILLIS)
            .findFirst()
            .orElse(null);
    if (file == null) {
      return Optional.empty();
    }
    try {
      return Optional.of(Profile.read(List.of(file), warning -> {}))
          .filter(profile -> profile.ranks() == run.nodeOfRank().size());
    } catch (IOException unreadable) {
      Main.tell(err, "warning: the profile is left out: " + unreadable.getMessage());
      return Optional.empty();
    }
  }

  /**
   * Merges the ranks' trees after a new run. An earlier run's profile gets a number, as that run
   * has.
   */
  static Optional<Profile> merge(Path folder, PrintWriter err) {
    Path stacks = folder.resolve(STACKS);
    Path file = beside(folder);
    try {
      if (Files.exists(file)) {
        int runs = 1;
        while (Files.exists(folder.resolve("run." + (runs + 1) + ".json"))
            || Files.exists(folder.resolve("profile." + runs + ".json"))) {
          runs++;
        }
        Path earlier = Files.move(file, folder.resolve("profile." + runs + ".json"));
        Main.tell(err, "the earlier " + file + " is now " + earlier);
      }
      if (!Files.exists(stacks)) {
        return Optional.empty();
      }
      Profile profile = Profile.read(List.of(stacks), warning -> {});
      profile.save(file);
      Files.delete(stacks);
      return Optional.of(profile);
    } catch (IOException | OutOfMemoryError failure) {
      Main.tell(err, "no profile: " + failure.getMessage());
      return Optional.empty();
    }
  }
}
