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

/** The profile in a run's folder. */
final class RunsProfile {
  private RunsProfile() {}

  /** Where the profile of a run's folder or file would be. */
  static Path beside(Path run) {
    Path file = RunFile.locate(run);
    return file.resolveSibling(
        String.valueOf(file.getFileName()).replaceFirst("^run((\\.[0-9]+)?\\.json)$", "profile$1"));
  }

  /** That of a run, if it has one. One that cannot be read is a warning. */
  static Optional<Profile> read(Path input, Run run, PrintWriter err) {
    Path file = beside(input);
    if (file.equals(RunFile.locate(input)) || !Files.isRegularFile(file)) {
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
    Path stacks = folder.resolve("stacks.bin");
    Path file = folder.resolve("profile.json");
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
