package io.github.rankgauge.cli;

import io.github.rankgauge.profile.Profile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Merges the ranks' trees that a job has left into its folder's profile. */
final class RunsProfile {
  private RunsProfile() {}

  /** After a new run. An earlier run's profile gets a number, as that run has. */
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
