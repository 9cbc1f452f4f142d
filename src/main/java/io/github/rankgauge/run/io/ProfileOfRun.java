package io.github.rankgauge.run.io;

import io.github.rankgauge.internal.IoErrors;
import io.github.rankgauge.profile.Profile;
import io.github.rankgauge.profile.internal.NodeStacks;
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
    Path file = fileOf(input, run).orElse(null);
    if (file == null) {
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

  private static Optional<Path> fileOf(Path input, Run run) {
    Path runFile = RunFile.locate(input);
    Path folder = runFile.toAbsolutePath().resolveSibling(".");
    String job = run.origin().job();
    // The files beside a job's snapshots are an earlier job's.
    if (!job.isEmpty() && Snapshots.exist(folder, job)) {
      return NodeStacks.in(folder, job).stream().findFirst();
    }
    // Under 'rankgauge probe', nothing has merged the ranks' trees.
    return (run.origin().mayHaveStacks()
            ? Stream.of(stacksBeside(input), beside(input))
            : Stream.of(beside(input)))
        .filter(any -> !any.equals(runFile) && Files.isRegularFile(any))
        .filter(any -> !job.isEmpty() || (run.complete() && !isOlder(any, runFile)))
        .findFirst();
  }

  /** Makes the profile of a folder's run from what the job's nodes have saved, if anything. */
  public static void recover(Path folder, String job) throws IOException {
    List<Path> nodes = NodeStacks.in(folder, job);
    if (!nodes.isEmpty()) {
      Profile.read(nodes.subList(0, 1), warning -> {}).save(beside(folder));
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
